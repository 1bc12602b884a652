"""The answer to a daily question, as JSON or text."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lineage_graph.store.macros import package_macros

Content = dict[str, Any]


class Answer(Mapping[str, Any]):
    """What `Graph.explain`, `search`, `show`, `changes`, `tags` and `unused` return. Read it as a dictionary.

    Every answer has `blind_spots`. It holds no connection, and outlives its Graph.
    """

    def __init__(self, content: Content, layout: Callable[[Content], Iterable[str]]) -> None:
        """`layout` gives the lines of text that go before the blind spots."""
        self._content, self._layout = content, layout

    def to_dict(self) -> Content:
        """What `--format json` prints, as a copy of your own."""
        content: Content = json.loads(self.to_json())
        return content

    def to_json(self) -> str:
        return json.dumps(self._content)

    def to_text(self) -> str:
        lines = [*self._layout(self._content), *_blind_spot_lines(self._content["blind_spots"])]
        return "\n".join(package_macros().plain(line).rstrip() for line in lines)

    def __getitem__(self, key: str) -> Any:
        return self._content[key]

    def __iter__(self) -> Any:
        return iter(self._content)

    def __len__(self) -> int:
        return len(self._content)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Answer: {', '.join(self._content)}>"


def _blind_spot_lines(spots: list[Content], most: int = 10) -> list[str]:
    lines = [f"  {spot['name']}: {spot['reason']}" if spot["name"] else f"  {spot['reason']}" for spot in spots]
    if len(lines) > most + 1:
        lines[most - 1 : -1] = [f"  and {len(lines) - most} more, which --format json lists"]
    return ["", "Blind spots:", *lines] if lines else []
