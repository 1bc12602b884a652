"""Split text into words, and find the known words that a typed one may mean."""

import re
import unicodedata
from collections.abc import Collection
from enum import IntEnum

from rapidfuzz import process
from rapidfuzz.distance import OSA

_FILLERS = frozenset({"a", "an", "and", "by", "for", "in", "of", "the", "to"})
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_PART, _SHORTEST_TYPO, _SHORTEST_TWO_TYPOS = 3, 4, 7


class Fit(IntEnum):
    """How a typed word fits a known one. The value is what that costs in the ranking."""

    SAME = 0
    PLURAL = 1
    START = 4
    INSIDE = 7
    TYPO = 20
    TWO_TYPOS = 26


def words_of(text: str) -> list[str]:
    """`netRevenue`, `NET_REVENUE` and `net revenue` all give net and revenue. Accents are dropped."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall((text if text.islower() else _CAMEL_HUMP.sub(" ", text)).casefold())


def without_fillers(words: list[str]) -> list[str]:
    return [word for word in words if word not in _FILLERS] or words


def literal_fits(word: str, known: Collection[str]) -> dict[str, Fit]:
    fits = {}
    if len(word) >= _SHORTEST_PART or not word.isascii():  # some scripts put no spaces between words
        fits = {each: Fit.START if each.startswith(word) else Fit.INSIDE for each in known if word in each}
    forms = dict.fromkeys(_other_numbers(word), Fit.PLURAL) | {word: Fit.SAME}
    return fits | {form: fit for form, fit in forms.items() if form in known}


def typo_fits(word: str, known: list[str]) -> dict[str, Fit]:
    """A typo is a letter that is missing, extra, wrong, or swapped with the next."""
    if len(word) < _SHORTEST_TYPO or word.isdigit():
        return {}
    most = 1 if len(word) < _SHORTEST_TWO_TYPOS else 2
    fits = {}
    for form, allowed in (*((form, 1) for form in _other_numbers(word) if len(form) > _SHORTEST_TYPO), (word, most)):
        for each, typos, _ in process.extract(form, known, scorer=OSA.distance, score_cutoff=allowed, limit=None):
            fits[each] = Fit.TYPO if typos < 2 and form == word else Fit.TWO_TYPOS
    return fits


def _other_numbers(word: str) -> list[str]:
    """Its plural or its singular, by the usual rules of English."""
    endings = [("", "s"), ("", "es"), ("y", "ies")]
    forms = [word.removesuffix(old) + new for pair in endings for old, new in (pair, pair[::-1]) if word.endswith(old)]
    return [form for form in forms if len(form) > 1] if len(word) > 1 else []
