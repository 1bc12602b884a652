"""Small pieces of text that search, show and changes share."""

from collections.abc import Sequence


def clipped(text: str, width: int) -> str:
    """On one line."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 3] + "..."


def first_few(names: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def readable_time(iso_time: str) -> str:
    return f"{iso_time[:10]} {iso_time[11:16]} UTC"


def spaced(word: str) -> str:
    return word.replace("bi_dataset", "BI dataset").replace("_", " ")


def with_type(name: str, node_type: str) -> str:
    """A chart or a field that is named like a table has its type in its name already."""
    return name if name.endswith(f" ({node_type.removeprefix('bi_')})") else f"{name} ({spaced(node_type)})"


def its_feed(project: str, feed: str) -> str:
    """For a sentence about the project. A feed outside dbt is its own project, and so is named already."""
    return "this feed" if feed == project else f"its {feed} feed"
