"""Print what the library says of every column and asset in a graph. The tests run this in the package's environment."""

import json
import sys

from lineage_graph import Graph


def main() -> None:
    path, names = sys.argv[1], json.load(sys.stdin)
    with Graph.open(duckdb=path) as graph:
        answers = {name: {"drop": graph.impact(name).to_dict()} for name in names["column"] + names["asset"]}
        for name in names["column"]:
            answers[name] |= {"logic": graph.impact(name, change="logic").to_dict()}
            answers[name] |= {"explain": graph.explain(name).to_dict()}
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main()
