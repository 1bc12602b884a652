"""An incremental model compiles two ways, and one manifest shows only one of them."""

import re
from typing import NamedTuple

from lineage_graph.feeds.dbt.macros import Macros, possible_sql
from lineage_graph.feeds.dbt.resources import Resource

_THIS = re.compile(r"\{\{\s*(this)?\s*\}\}")
_CONFIG = re.compile(r"\{\{-?\s*config\s*\(.*?\}\}", re.DOTALL)
_TAGS = re.compile(r"\{#.*?#\}|\{%[-+]?\s*(if|elif|else|endif|for|endfor)\b(.*?)%\}", re.DOTALL)
_JINJA = re.compile(r"\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}", re.DOTALL)
_NO_COLUMNS = re.compile(r"--[^\n]*|/\*.*?\*/|\{#.*?#\}|\b(?:ref|source)\s*\([^)]*\)", re.DOTALL)


class Branch(NamedTuple):
    code: str
    is_incremental: bool  # False for the branch that a first build takes


def unseen_code(model: Resource, macros: Macros) -> tuple[str, bool]:
    """The SQL that the other compile might add, and whether this one is as for a first build."""
    raw_code, compiled, relation = model.raw_code, model.compiled_sql or "", model.node.get("relation_name")
    branches = _unseen_branches(raw_code, compiled, relation)
    branches += _unseen_branches(macros.code(raw_code), compiled, relation)
    code = "\n".join(branch.code for branch in branches)
    if _JINJA.search(_THIS.sub("", code)):  # a name may come from a macro, a variable or an argument
        code += macros.code(code) + " ".join(_JINJA.findall(_CONFIG.sub("", _NO_COLUMNS.sub(" ", raw_code))))
    return possible_sql(code).strip(), any(branch.is_incremental for branch in branches)


def _unseen_branches(raw_code: str, compiled_sql: str, relation_name: str | None) -> list[Branch]:
    """The branches on `is_incremental()` that the compiled SQL does not show."""
    compiled, raw = " ".join(compiled_sql.split()), " ".join(raw_code.split())
    reads_itself = bool(relation_name and relation_name in compiled_sql)
    unseen = []
    for branch in _branches(raw_code):
        longest = max((" ".join(text.split()) for text in _JINJA.split(branch.code)), key=len)
        if longest:  # the same text may stand outside the branch too
            is_shown = compiled.count(longest) > raw.count(longest) - " ".join(branch.code.split()).count(longest)
        else:
            is_shown = branch.is_incremental == reads_itself
        if not (is_shown or (branch.is_incremental and reads_itself and "this" in branch.code)):
            unseen.append(branch._replace(code=_NO_COLUMNS.sub(" ", branch.code)))
    return unseen


def _branches(raw_code: str) -> list[Branch]:
    branches = []
    blocks: list[tuple[int, bool] | None] = []  # where each open branch began, and which way it goes
    for tag in _TAGS.finditer(raw_code):
        keyword, test = tag[1], tag[2] or ""
        ended = blocks.pop() if keyword in ("elif", "else", "endif", "endfor") and blocks else None
        if ended and raw_code[ended[0] : tag.start()].strip():
            branches.append(Branch(raw_code[ended[0] : tag.start()], ended[1]))
        if keyword in ("if", "elif") and "is_incremental" in test:
            blocks.append((tag.end(), not re.search(r"\bnot\s+is_incremental", test)))
        elif keyword in ("if", "elif", "else", "for"):
            blocks.append((tag.end(), not ended[1]) if ended else None)
    return branches
