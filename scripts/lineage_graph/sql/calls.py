"""Keep every argument of a function call.

sqlglot rebuilds the calls it knows. It drops arguments that it does not expect, turns others into keywords, and
refuses some valid calls. So each shape of call is tried once on made-up columns, and if it does not survive, it is
parsed as a call to an unknown function.
"""

from collections.abc import Iterator
from functools import cache

from sqlglot import Dialect as Grammar
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from lineage_graph.sql.dialects import Dialect

_OPENING = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE})
_CLOSING = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE})
_MARKS = _OPENING | _CLOSING | {TokenType.COMMA, TokenType.ORDER_BY}
# These have a grammar of their own in sqlglot, though they are plain calls.
_PLAIN = frozenset({"DATE_PART", "PERCENTILE", "QUANTILE", "QUANTILE_CONT", "QUANTILE_DISC", "MAX_BY", "MIN_BY"})
_MOST_ARGUMENTS = 8  # longer lists are variadic


@cache
def grammar_of(dialect: Dialect) -> Grammar:
    return Grammar.get_or_raise(dialect.name)


def keep_arguments(tokens: list[Token], dialect: Dialect, refused_too: bool = False) -> None:
    """Mark the calls that would lose an argument, and with `refused_too` those that would not parse."""
    parser = grammar_of(dialect).parser_class
    for name, strings, closing in _calls(tokens):
        if name.token_type is TokenType.APPLY:  # DuckDB's function; none of our engines has CROSS APPLY
            name.token_type = TokenType.VAR
        upper = name.text.upper()
        has_grammar = upper in parser.FUNCTION_PARSERS
        is_plain = upper in _PLAIN if has_grammar else upper in parser.FUNCTIONS
        if not is_plain or len(strings) > _MOST_ARGUMENTS:
            continue
        survives = _survives(upper, strings, dialect)
        if survives or (survives is None and not refused_too):
            continue
        if has_grammar:
            name.text += " "  # a name that it does not know
        else:
            closing.comments = [*closing.comments, "sqlglot.anonymous"]


def _calls(tokens: list[Token]) -> Iterator[tuple[Token, tuple[bool, ...], Token]]:
    """For each pair of parentheses: the token before, which arguments are strings, and the closing token."""
    stack: list[list[int]] = []  # where each argument starts; -1 ends the list
    for position in [i for i, token in enumerate(tokens) if token.token_type in _MARKS]:
        kind = tokens[position].token_type
        if kind in _OPENING:
            stack.append([position + 1])
        elif not stack:
            continue
        elif kind in _CLOSING:
            starts = stack.pop()
            if kind is TokenType.R_PAREN and 1 < starts[0] < position:
                strings = [
                    tokens[start].token_type is TokenType.STRING and tokens[start + 1].token_type in _MARKS
                    for start in starts
                    if start > 0
                ]
                yield tokens[starts[0] - 2], tuple(strings), tokens[position]
        elif stack[-1][-1] > 0:
            stack[-1].append(position + 1 if kind is TokenType.COMMA else -1)


@cache
def _survives(name: str, strings: tuple[bool, ...], dialect: Dialect) -> bool | None:
    """None where sqlglot refuses the call."""
    arguments = ["'day'" if is_string else f"c{i}" for i, is_string in enumerate(strings)]
    try:
        (query,) = grammar_of(dialect).parse(f"select {name}({', '.join(arguments)})")
    except Exception:  # its builders also raise IndexError and the like
        return None
    kinds = (exp.Column, exp.Var, exp.Literal) if dialect.bare_date_parts else (exp.Column,)
    kept = {node.name.lower() for node in query.find_all(*kinds)} if query else set()
    return kept.issuperset(each for each in arguments if each != "'day'")
