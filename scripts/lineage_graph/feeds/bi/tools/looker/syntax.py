"""Parse one LookML file with lkml."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lkml import tokens
from lkml.keys import EXPR_BLOCK_KEYS
from lkml.lexer import Lexer
from lkml.parser import Parser
from lkml.tree import BlockNode, ContainerNode, ListNode, PairNode, QuotedSyntaxToken, SyntaxToken

from lineage_graph.feeds.bi.tools.looker.blocks import Block

_FIELD_KINDS = ("dimension", "measure", "filter", "parameter")
_REPEATED = ("include", "sql_step")
_EXPRESSION_KEYS = tuple(f"{key}:" for key in EXPR_BLOCK_KEYS)
_SPACE_BEFORE_COLON = re.compile(rf"^([ \t]*(?:{'|'.join(EXPR_BLOCK_KEYS)}))[ \t]+:(?!:)", re.MULTILINE)
_OUTLINE = re.compile(
    r"^[ \t]*(?:(view|explore):\s*(\+?\w+)\s*\{|(include|connection):\s*\"(.*)\"|(sql_table_name):([^;]{1,500});;)",
    re.MULTILINE,
)


@dataclass(eq=False)
class Document:
    top: Block  # its includes and its connection
    declared: list[Block] = field(default_factory=list)  # in the order written, since refinements may repeat a name
    problem: str | None = None


class _Lexer(Lexer):
    """lkml's own never returns from a lone semicolon, and runs off the end of SQL that has no `;;`."""

    def peek_multiple(self, length: int) -> str:
        ahead = self.text[self.index : self.index + length]
        if ahead[0] == ";" and ahead != ";;":
            raise SyntaxError(f"a stray semicolon on line {self.line_number}")
        return ahead

    @staticmethod
    def check_for_expression_block(string: str) -> bool:
        return string.startswith(_EXPRESSION_KEYS)

    def scan_expression_block(self) -> tokens.ExpressionBlockToken:
        end = self.text.find(";;", self.index)
        if end < 0:
            raise SyntaxError(f"no ;; after line {self.line_number}")
        while self.text[end + 2] == ";":  # the first of three ends the SQL's own statement
            end += 1
        text, self.index = self.text[self.index : end], end
        self.line_number += text.count("\n")
        return tokens.ExpressionBlockToken(text, self.line_number)


def parsed(text: str, path: str, filled: Callable[[str], str] = str) -> Document:
    """`filled` puts the project's constants into a value."""
    text = _SPACE_BEFORE_COLON.sub(r"\1:", re.sub(r"\r\n?", "\n", text).replace("\xa0", " ").replace("\0", " "))
    try:
        parser = Parser(_without_trivia(_Lexer(text).scan()))
        container = parser.parse().container
        if not parser.check(tokens.StreamEndToken):  # lkml would drop the rest in silence
            raise SyntaxError(f"a stray }} on line {parser.peek().line_number}")
        blocks = [_block(each, path, filled) for each in container.items if isinstance(each, BlockNode)]
        settings = ContainerNode(tuple(each for each in container.items if not isinstance(each, BlockNode)), True)
        return Document(_holding(Block("file", file_path=path), settings, filled), blocks)
    except (SyntaxError, IndexError, KeyError, RecursionError) as error:
        reasons: dict[type, str] = {IndexError: "a quote is never closed", KeyError: "a setting is given twice"}
        reason = str(error) if isinstance(error, SyntaxError) else reasons.get(type(error), "it is nested too deeply")
        return _outline(filled(text), path, f"{path} is not valid LookML: {reason}")


def _without_trivia(stream: Sequence[tokens.Token]) -> list[tokens.Token]:
    """Comments and spaces only slow the parser down, except that it expects the space in `[- name]`."""
    return [
        token
        for at, token in enumerate(stream)
        if not isinstance(token, tokens.TriviaToken) or getattr(stream[at - 1], "value", None) == "-"
    ]


def _block(node: BlockNode, path: str | None, filled: Callable[[str], str]) -> Block:
    block = Block(node.type.value, node.name.value if node.name else "", path)
    return _holding(block, node.container, filled) if node.container else block


def _holding(block: Block, container: ContainerNode, filled: Callable[[str], str]) -> Block:
    for node in container.items:
        key = node.type.value
        if isinstance(node, ListNode):
            items = [_text(each.type if isinstance(each, PairNode) else each) for each in node.items]
            block.lists.setdefault(key, []).extend(map(filled, items))
        elif isinstance(node, BlockNode):
            child = _block(node, block.file_path, filled)
            if child.name:
                block.named.setdefault("field" if key in _FIELD_KINDS else key, {})[child.name] = child
            else:
                block.unnamed.setdefault(key, []).append(child)
        elif key in _REPEATED:
            block.lists.setdefault(key, []).append(filled(_text(node.value)))
        else:
            block.values[key] = filled(_text(node.value))
    return block


def _text(token: SyntaxToken) -> str:
    return re.sub(r'\\(["\\])', r"\1", token.value) if isinstance(token, QuotedSyntaxToken) else token.value


def _outline(text: str, path: str, problem: str) -> Document:
    """What a broken file seems to declare, so that the doubt lands on those views and their tables."""
    document = Document(Block("file", file_path=path), problem=problem)
    for kind, name, key, value, _, table in _OUTLINE.findall(text):
        if kind:
            document.declared.append(Block(kind, name, path, gaps=(problem,)))
        elif key == "include":
            document.top.lists.setdefault(key, []).append(value)
        elif key:
            document.top.values[key] = value
        elif document.declared:
            document.declared[-1].values["sql_table_name"] = table.strip()
    return document
