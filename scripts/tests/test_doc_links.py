"""Every relative link in the README and the docs leads to a file, and every anchor to a heading."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from lineage_graph.package import PACKAGE_DIR

PAGES = [PACKAGE_DIR / "README.md", *sorted((PACKAGE_DIR / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    """As GitHub makes them: a heading that repeats gets -1, then -2."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    counts = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{number}" if number else name for name, count in counts.items() for number in range(count)}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page))):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if not address.scheme and not (
            target.exists() and (not address.fragment or address.fragment in anchors(target))
        ):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PACKAGE_DIR)))
def test_each_link_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# What `diff` finds?\n\n```sh\n# A comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Top\n[a](#top) [b](other.md#what-diff-finds) [c](https://example.com/x.md) `[d](code.md)`\n"
        "[e](#bottom) [f](other.md#a-comment) ![g](gone.png)\n"
    )
    assert broken_links(tmp_path / "page.md") == ["#bottom", "other.md#a-comment", "gone.png"]
