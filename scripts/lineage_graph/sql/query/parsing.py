"""From text to the syntax tree of one query, and back."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sqlglot import Token, Tokenizer, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError, TokenError

from lineage_graph.redaction import bare_error, masked_expression
from lineage_graph.sql.query.calls import grammar_of, keep_arguments
from lineage_graph.sql.query.dialects import Dialect

# BigQuery's `o.items as item with offset`, which sqlglot parses only with unnest() around the path.
_PATH_WITH_OFFSET = re.compile(r"\b(\w+(?:\.\w+)+)(?=(?:\s+as)?(?:\s+\w+)?\s+with\s+offset\b)", re.IGNORECASE)
_COUNT_STAR = ("count_star", TokenType.L_PAREN, TokenType.R_PAREN)


class UnreadableSqlError(Exception):
    """The text is no query that we can follow. The message is the reason."""


def parse_query(sql: str, dialect: Dialect) -> exp.Expr:
    try:
        statements = _statements(sql, dialect, refused_too=False)
    except UnreadableSqlError:
        sql = _PATH_WITH_OFFSET.sub(r"unnest(\1)", sql) if dialect.name == "bigquery" else sql
        statements = _statements(sql, dialect, refused_too=True)
    if len(statements) != 1:
        raise UnreadableSqlError(f"its SQL holds {len(statements)} statements, not one query")
    return statements[0]


def written(node: exp.Expr, dialect: Dialect, normalize: bool = False) -> str:
    """An expression as text. sqlglot cannot write all that it reads, and lineage stands without."""
    try:
        generator = grammar_of(dialect).generator(comments=False, normalize=normalize, normalize_functions="lower")
        return generator.generate(_bare_copy(node), copy=False)
    except (SqlglotError, AttributeError, LookupError, TypeError, ValueError):
        return f"{node.key}(...)"


def _bare_copy(node: exp.Expr) -> exp.Expr:
    """Writing changes a tree. sqlglot's own copy takes most of its time over each word's place in the text."""
    root = type(node)()
    pending = [(node, root)]
    while pending:
        original, copy = pending.pop()
        if type(original) not in (exp.Identifier, exp.Literal):
            copy.type = original._type
            if original._meta:
                copy.meta.update(original._meta)
        for key, value in original.args.items():
            if isinstance(value, exp.Expr):
                pending.append((value, type(value)()))
                copy.set(key, pending[-1][1])
            elif type(value) is list:
                items = [type(each)() if isinstance(each, exp.Expr) else each for each in value]
                pending += (pair for pair in zip(value, items, strict=True) if isinstance(pair[0], exp.Expr))
                copy.set(key, items)
            else:
                copy.args[key] = value
    return root


def parse_statements(sql: str, dialect: Dialect) -> list[exp.Expr]:
    return _statements(sql, dialect, refused_too=False)


def tokens_of(sql: str, dialect: Dialect) -> list[Token]:
    with _as_unreadable(dialect):
        return _tokenizer(dialect).tokenize(sql)


def _statements(sql: str, dialect: Dialect, refused_too: bool) -> list[exp.Expr]:
    grammar, tokens = grammar_of(dialect), tokens_of(sql, dialect)
    if dialect.name == "duckdb" and "count_star" in sql.lower():
        _respell_count_star(tokens)
    keep_arguments(tokens, dialect, refused_too)
    with _as_unreadable(dialect):
        parsed = grammar.parser().parse(tokens, sql)
    return [each for each in parsed if each is not None and type(each) is not exp.Semicolon]


def _respell_count_star(tokens: list[Token]) -> None:
    """DuckDB's catalog writes count(*) as count_star(), which sqlglot does not know for an aggregate."""
    for place in reversed(range(len(tokens) - 2)):
        name, opening, closing = tokens[place : place + 3]
        if (name.text.lower(), opening.token_type, closing.token_type) == _COUNT_STAR:
            name.text = "count"
            tokens.insert(place + 2, Token(TokenType.STAR, "*", opening.line, opening.col, opening.start, opening.end))


@cache
def _tokenizer(dialect: Dialect) -> Tokenizer:
    """Making one costs more than a short query does. Each worker is a process, so none is shared."""
    return grammar_of(dialect).tokenizer()


@contextmanager
def _as_unreadable(dialect: Dialect) -> Iterator[None]:
    """Only around calls to sqlglot, or our own bugs would pass for faults in the SQL."""
    try:
        yield
    except ParseError as error:
        at = error.errors[0] if error.errors else {}
        near = masked_expression(at.get("highlight") or "", dialect.name)
        where = f" at line {at['line']}, near {near[:40]!r}" if near else ""
        raise UnreadableSqlError(f"its SQL does not parse{where}") from None
    except TokenError:  # its message quotes the SQL, where a text cannot be told from the rest
        raise UnreadableSqlError("its SQL does not parse: a text, a quoted name or a comment is not closed") from None
    except (RecursionError, MemoryError):
        raise
    except Exception as error:  # on bad SQL, sqlglot also raises IndexError and the like
        raise UnreadableSqlError(f"its SQL does not parse: {bare_error(error)}") from None
