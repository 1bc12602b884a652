"""Read an explorer's site back, as its page does."""

import gzip
import json
from base64 import b64decode
from itertools import accumulate


def verdicts_in(site):
    """Rows as lineage_column_impact has them: root_node_id, node_id, on_drop, is_blocked and on_change."""
    scripts = (content.split(b'"') for name, content in site.files.items() if name.endswith(".js"))
    parts = {name: json.loads(gzip.decompress(b64decode(packed))) for _, name, _, packed, _ in scripts}
    graph, outcomes = parts[b"graph"]["graph"], parts.pop(b"graph")["site"]["outcomes"]
    assets, names = graph["assets"]["node_id"], (graph["words"][each] for each in graph["columns"]["id_part"])
    counts = zip(assets, graph["column_counts"], strict=True)
    ids = assets + [f"{asset}.{next(names)}" for asset, count in counts for _ in range(count)]
    return {
        (ids[int(node)], ids[asset], *outcomes[outcome])
        for part in parts.values()
        for node, details in part.items()
        for outcome, gaps in details.get("effects", ())
        for asset in accumulate(gaps)
    }
