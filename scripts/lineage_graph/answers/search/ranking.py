"""Find the nodes that have every word, and put the best first."""

from collections import Counter
from typing import NamedTuple

from rapidfuzz import fuzz, process

from lineage_graph.answers.search.index import FIELD_COSTS, NAME_FIELDS, Index, Text
from lineage_graph.answers.search.words import Fit, literal_fits, typo_fits, without_fillers, words_of

_PARTS = (Fit.START, Fit.INSIDE)
_COPY_COST = 5


class Match(NamedTuple):
    """How one typed word is found in a node."""

    cost: int
    fit: Fit
    word: str
    text: Text


class Hit(NamedTuple):
    key: int
    matches: list[Match]
    is_whole: bool  # the words are its name, and not only in it
    copy_of: int | None


def ranked_hits(index: Index, text: str, wanted: set[int] | None) -> list[Hit]:
    """A word that is in some name is taken for a typo only if that finds nothing."""
    words = words_of(text)
    found = _with_every_word(index, words, wanted, doubts_all=False) or _with_every_word(index, words, wanted, True)
    typed = text.casefold().replace('"', "")
    if not words:
        found = _by_symbols(index, text, wanted)
    hits = []
    for key, matches in found.items():
        origin = index.origin_of(key)
        hits.append(Hit(key, matches, _is_whole(index, key, words, matches), origin if origin != key else None))

    copies = Counter(hit.copy_of for hit in hits)

    def order(hit: Hit) -> tuple[object, ...]:
        node = index.nodes[hit.key]
        names_table = any(match.text.field == "table" for match in hit.matches)
        is_repeat = hit.copy_of in found and not names_table
        return (
            not (hit.is_whole and typed in _spellings(index, hit.key)),
            any(match.fit >= Fit.TYPO for match in hit.matches),
            not hit.is_whole,
            sum(match.cost for match in hit.matches) + _COPY_COST * is_repeat,
            node.node_type == "column",
            names_table and len(index.name_words[index.nodes[node.asset_key].own_name]),
            len(index.name_words[node.own_name]),
            -copies[hit.key],
            index.criticality[node.asset_key],
            hit.key,
        )

    return sorted(hits, key=order)


def nearest(index: Index, text: str, wanted: set[int] | None, most: int = 5) -> list[int]:
    """For a search with no hit: what has most of the words, and then the names that look most like them."""
    words = without_fillers(words_of(text))
    counts: Counter[int] = Counter()
    for word in dict.fromkeys(words):
        counts.update(key for key, match in _matches(index, word, True).items() if match.text.field != "table")
    likeness = {
        key: score
        for joined, score, _ in process.extract("".join(words), list(index.joined_names), scorer=fuzz.ratio, limit=500)
        if score
        for name in index.joined_names[joined]
        for key in index.holders[name]
    }
    keys = counts.keys() | likeness.keys()
    keys = keys & wanted if wanted is not None else {key for key in keys if index.nodes[key].node_type != "test"}
    by_name: dict[str, int] = {}
    for key in sorted(keys, key=lambda key: (-counts[key], -likeness.get(key, 0), index.origin_of(key) != key, key)):
        by_name.setdefault(index.nodes[key].own_name, key)
    return list(by_name.values())[:most]


def _with_every_word(
    index: Index, words: list[str], wanted: set[int] | None, doubts_all: bool
) -> dict[int, list[Match]]:
    if not words:
        return {}
    each_word = [_matches(index, word, doubts_all) for word in dict.fromkeys(without_fillers(words))]
    keys = set(each_word[0]).intersection(*each_word[1:])
    found = {key: [matches[key] for matches in each_word] for key in keys}
    found = {key: matches for key, matches in found.items() if not _only_repeats_its_table(index, key, matches)}
    # People join and part words at will: netrevenue, life time value.
    joined = "".join(words)
    fits = {joined: Fit.SAME} if joined in index.joined_names else {}
    for name, fit in (fits or ({} if found else typo_fits(joined, list(index.joined_names)))).items():
        for text in index.joined_names[name]:
            found |= {key: [Match(fit, fit, name, text)] for key in index.holders[text]}
    return {key: matches for key, matches in found.items() if wanted is None or key in wanted}


def _matches(index: Index, word: str, doubts_all: bool) -> dict[int, Match]:
    """Each node that has the word, with the cheapest way in which it does."""
    fits = literal_fits(word, index.texts)
    if doubts_all or not any(text.field == "name" for text in index.texts.get(word, ())):
        fits = typo_fits(word, index.words) | fits
    matches = [
        Match(fit + FIELD_COSTS[text.field], fit, known, text)
        for known, fit in fits.items()
        for text in index.texts[known]
        if fit != Fit.INSIDE or text.field in NAME_FIELDS or not word.isascii()
    ]
    by_node: dict[int, Match] = {}
    for match in sorted(matches, reverse=True):
        by_node.update(dict.fromkeys(index.holders[match.text], match))
    return by_node


def _only_repeats_its_table(index: Index, key: int, matches: list[Match]) -> bool:
    """A search for `fct_orders` is for that table, and not for its every column, nor for its `order_id`."""
    tables = [match.text.text for match in matches if match.text.field == "table"]
    if not tables or len(tables) == len(matches):
        return bool(tables)
    own = [match for match in matches if match.text.field != "table"]
    in_table = words_of(index.nodes[index.nodes[key].asset_key].own_name)
    if not all(literal_fits(match.word, in_table) for match in own):
        return False
    return not set(index.name_words[index.nodes[key].own_name]) <= {match.word for match in own}


def _by_symbols(index: Index, text: str, wanted: set[int] | None) -> dict[int, list[Match]]:
    """For text with no letter or digit, such as `%`."""
    return {
        key: [Match(Fit.INSIDE, Fit.INSIDE, text, Text("name", node.own_name))]
        for key, node in index.nodes.items()
        if text in node.own_name and (wanted is None or key in wanted)
    }


def _is_whole(index: Index, key: int, words: list[str], matches: list[Match]) -> bool:
    if any(match.text.field not in NAME_FIELDS or match.fit in _PARTS for match in matches):
        return False
    names = [match.text.text for match in matches if match.text.field == "name"]
    matched = {*words, *(match.word for match in matches)}
    return any(
        matched.issuperset(index.name_words[name]) or "".join(index.name_words[name]) in matched for name in names
    )


def _spellings(index: Index, key: int) -> list[str]:
    return [name.casefold().replace('"', "") for name in (index.name_of(key), index.nodes[key].node_id)]
