"""Turn SQL with Jinja into the plain SQL of each branch. The template is parsed, and never run."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from jinja2 import Environment, TemplateSyntaxError, nodes

from lineage_graph.feeds.bi.tools.superset.template_values import (
    FROM_ANYWHERE,
    MAX_CHARACTERS,
    TooLargeError,
    is_known,
    outside_strings,
    value_of,
    without_marks,
)

ALL_COMBINATIONS = 16  # beyond these, each branch is still taken, but not with each of the others
MAX_BRANCHES = 64
MAX_STEPS = 20_000
_OPENING = re.compile(r"\{[{%#]")
_TAG = re.compile(r"\{[%#][^{}]*\}|(\{\{[^{}]*\}\})")
_PARSER = Environment(extensions=["jinja2.ext.do"])

# Gives the template that a call of `metric` or `dataset` stands for, or None.
Macros = Callable[[str, list[Any], dict[str, Any]], str | None]


class Branches(NamedTuple):
    texts: tuple[str, ...]
    gaps: tuple[str, ...] = ()


def branches_of(template: str, names: Mapping[str, Any], macros: Macros) -> Branches:
    if not _OPENING.search(template):
        return Branches((template,))
    walk = _Walk(macros)
    try:
        paths = walk.through(_PARSER.parse(template).body, [_Path("", names, {})])
    except TemplateSyntaxError:
        if not _OPENING.search(outside_strings(template)):
            return Branches((template,))  # such as an array's literal, on a server that has Jinja switched off
        return _without_tags(template, "its Jinja does not parse")
    except (ValueError, RecursionError):
        return _without_tags(template, "its Jinja is too large to follow, or refers to itself")
    cleaned = [without_marks(path.text) for path in paths]
    if not all(are_values for _, are_values in cleaned):
        walk.gaps.append("its Jinja writes SQL that is known only when it runs")
    return Branches(tuple(dict.fromkeys(text for text, _ in cleaned)), tuple(dict.fromkeys(walk.gaps)))


def _without_tags(template: str, gap: str) -> Branches:
    """What is left may still name its tables."""
    return Branches((_TAG.sub(lambda tag: "unknown" if tag[1] else " ", template),), (gap,))


@dataclass(frozen=True)
class _Path:
    """One way through the template, so far."""

    text: str
    names: Mapping[str, Any]
    choices: Mapping[str, bool]  # so that two blocks under the same condition go together

    def knowing(self, names: Mapping[str, Any]) -> "_Path":
        kept = {test: way for test, way in self.choices.items() if not any(f"name={name!r}" in test for name in names)}
        return _Path(self.text, {**self.names, **names}, kept)


_Step = Callable[[list[_Path]], list[_Path]]


class _Walk:
    def __init__(self, macros: Macros) -> None:
        self.macros, self.steps, self.is_thinned = macros, 0, False
        self.gaps: list[str] = []

    def through(self, body: Iterable[nodes.Node], paths: list[_Path]) -> list[_Path]:
        for node in body:
            paths = self._step(node, paths) if paths else []
        return paths

    def _step(self, node: nodes.Node, paths: list[_Path]) -> list[_Path]:
        self.steps += len(paths)
        if self.steps > MAX_STEPS or len(paths) > MAX_BRANCHES or len(paths[0].text) > MAX_CHARACTERS:
            raise TooLargeError
        match node:
            case nodes.Output():
                return self.through(node.nodes, paths)
            case nodes.If():
                rest = [nodes.If(each.test, each.body, node.elif_[1:], node.else_) for each in node.elif_[:1]]
                return self._either(node.test, node.body, rest or node.else_, paths)
            case nodes.CondExpr():
                return self._either(node.test, [node.expr1], [node.expr2] if node.expr2 else [], paths)
            case nodes.Assign(node=nodes.CondExpr() as choice):
                yes, no = (
                    [nodes.Assign(node.target, each or nodes.Const(""))] for each in (choice.expr1, choice.expr2)
                )
                return self._either(choice.test, yes, no, paths)
            case nodes.Assign(target=nodes.Name() | nodes.Tuple()):
                return [path.knowing(_bound(node.target, value_of(node.node, path.names))) for path in paths]
            case nodes.AssignBlock(target=nodes.Name(name=name), filter=None):
                return [
                    replace(end.knowing({name: end.text}), text=path.text)
                    for path in paths
                    for end in self.through(node.body, [replace(path, text="")])
                ]
            case nodes.For():
                return self._loop(node, paths)
            case nodes.Call(node=nodes.Name(name="metric" | "dataset" as name)):
                return [end for path in paths for end in self._expanded(name, node, path)]
            case nodes.Expr():
                return [replace(path, text=path.text + str(value_of(node, path.names))) for path in paths]
        self.gaps.append(f"its Jinja has a statement that is not followed: {type(node).__name__}")
        return self.through(node.body, paths) if isinstance(node, nodes.With | nodes.FilterBlock) else paths

    def _either(
        self, test: nodes.Node, yes: Iterable[nodes.Node], no: Iterable[nodes.Node], paths: list[_Path]
    ) -> list[_Path]:
        if isinstance(test, nodes.Not):
            return self._either(test.node, no, yes, paths)
        return self._fork(test, partial(self.through, yes), partial(self.through, no), paths)

    def _fork(self, test: nodes.Node, yes: _Step, no: _Step, paths: list[_Path]) -> list[_Path]:
        key = repr(test)
        ways: dict[bool, list[_Path]] = {True: [], False: []}
        is_crowded = 2 * len(paths) > ALL_COMBINATIONS
        self.is_thinned |= is_crowded
        open_paths = []
        for path in paths:
            if is_known(value := value_of(test, path.names)) and value is not None:
                ways[bool(value)].append(path)
                continue
            open_paths.append(path)
            free = [len(open_paths) % 2 == 0] if is_crowded else [True, False]
            for way in [path.choices[key]] if key in path.choices else free:
                ways[way].append(replace(path, choices={**path.choices, key: way}))
        if self.is_thinned:
            ways = {way: taken or open_paths[:1] for way, taken in ways.items()}
        return yes(ways[True]) + no(ways[False])

    def _loop(self, loop: nodes.For, paths: list[_Path]) -> list[_Path]:
        """Over what is not known, it runs once or not at all."""
        body = [nodes.If(loop.test, loop.body, [], [])] if loop.test else loop.body

        def run(paths: list[_Path]) -> list[_Path]:
            by_items: dict[str, tuple[list[Any], list[_Path]]] = {}
            for path in paths:
                value = value_of(loop.iter, path.names)
                items = list(value) if isinstance(value, list | dict) else [FROM_ANYWHERE if is_known(value) else value]
                by_items.setdefault(repr(items), (items, []))[1].append(path)
            return [end for items, alike in by_items.values() for end in repeated(items, alike)]

        def repeated(items: list[Any], paths: list[_Path]) -> list[_Path]:
            for number, item in enumerate(items, 1):
                place = {"first": number == 1, "last": number == len(items), "index": number, "index0": number - 1}
                paths = self.through(
                    body, [path.knowing(_bound(loop.target, item) | {"loop": place}) for path in paths]
                )
            return paths

        return self._fork(loop.iter, run, partial(self.through, loop.else_), paths)

    def _expanded(self, name: str, call: nodes.Call, path: _Path) -> list[_Path]:
        arguments = [value_of(each, path.names) for each in call.args]
        template = self.macros(name, arguments, {each.key: value_of(each.value, path.names) for each in call.kwargs})
        if template is None:
            self.gaps.append(f"its Jinja calls {name}() for a {name} that was not found")
        return self.through(_PARSER.parse(FROM_ANYWHERE if template is None else template).body, [path])


def _bound(target: nodes.Node, value: Any) -> dict[str, Any]:
    if isinstance(target, nodes.Name):
        return {target.name: value}
    return {name.name: FROM_ANYWHERE if is_known(value) else value for name in target.find_all(nodes.Name)}
