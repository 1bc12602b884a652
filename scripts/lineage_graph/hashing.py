"""Content hashes. macros/raw/content_hash.sql computes the same ones."""

import hashlib
from collections.abc import Iterable


def content_hash(values: Iterable[object]) -> str:
    text = "\x1f".join(["" if value is None else str(value) for value in values])
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
