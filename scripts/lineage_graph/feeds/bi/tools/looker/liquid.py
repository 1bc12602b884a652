"""Turn a Liquid template into the texts that it may give. Nothing in it is executed.

Each branch appears in at least one text, and there are about as many texts as branches: not one for each combination.
"""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from lineage_graph.feeds.bi.tools.looker.blocks import MAX_TEXT, Block
from lineage_graph.feeds.bi.tools.looker.liquid_tags import Tag, tree_of

UNKNOWN = "filled_in_by_liquid"  # stands where a value is known only when a query runs
ATTRIBUTE = f"{UNKNOWN}_of_user"
MAX_TEXTS = 100

_ENVIRONMENT = re.compile(r"--[ \t]*if[ \t]+(dev|prod)[ \t]*--(.*)")
_COMPARISON = re.compile(r"(\S+|'[^']*'|\"[^\"]*\")\s*(==|!=)\s*(\S+|'[^']*'|\"[^\"]*\")")
_LITERAL = re.compile(r"'([^']*)'|\"([^\"]*)\"|(-?\d+(?:\.\d+)?|true|false)")
_PAIR = re.compile(r"('[^']*'|\"[^\"]*\")\s*,\s*('[^']*'|\"[^\"]*\")")
_FILTERS: dict[str, Callable[[str], str]] = {"upcase": str.upper, "downcase": str.lower, "strip": str.strip}
_SAFE_OUTPUTS = {"sql_quote": "'text'", "sql_boolean": "TRUE"}
_SAMPLES = {"number": "1", "yesno": "TRUE", "date": "'2000-01-01'", "date_time": "'2000-01-01'"}


_Plan = dict[Hashable, int]  # the answer to each question, or the arm that a tag must take. Otherwise the first


class Texts(NamedTuple):
    texts: list[str]
    gaps: list[str]


def texts_of(template: str, parameter: Callable[[str], Block | None]) -> Texts:
    """`parameter` finds a parameter by the name that the template calls it."""
    template = _ENVIRONMENT.sub(r"{% if looker_is_\1 %}\2{% endif %}", template)
    if "{%" not in template and "{{" not in template:
        return Texts([template], [])
    template = template.replace("{% if looker_is_dev %}", "{% if looker_is_prod %}{% else %}")
    nodes, gaps = tree_of(template)
    texts: dict[str, None] = {}
    plans: list[_Plan] = [{}]
    planned: set[tuple[Tag, Hashable, int]] = set()
    taken: set[tuple[Tag, int]] = set()
    passed_over: dict[tuple[Tag, int], _Plan] = {}
    for number, plan in enumerate(plans, 1):
        if len(texts) >= MAX_TEXTS or number > 10 * MAX_TEXTS:
            gaps.append(f"its Liquid has more than {MAX_TEXTS} branches")
            break
        run = _Run(plan, parameter, taken)
        texts[run.text(nodes)] = None
        gaps += run.gaps
        choices = {(tag, key, arm): None for (tag, key), count in run.met.items() for arm in range(count)}
        others = {(key, arm): None for tag, key, arm in choices if (tag, key, arm) not in planned}
        plans += [{**plan, key: arm} for key, arm in others if arm != plan.get(key, 0)]
        planned.update(choices)
        if not plan and len(run.met) > 1:  # what several branches share may be absent only when all are off
            plans.append({key: count - 1 for (_, key), count in run.met.items()})
        passed_over = dict.fromkeys(run.passed_over, plan) | passed_over
        if number == len(plans):  # an arm may need a combination that was not tried
            plans += [{**its, tag: arm} for (tag, arm), its in passed_over.items() if (tag, arm) not in taken]
            taken.update(passed_over)
    return Texts(list(texts), list(dict.fromkeys(gaps)))


@dataclass
class _Run:
    """One way through a template. The same test takes the same arm wherever it stands."""

    plan: _Plan
    parameter: Callable[[str], Block | None]
    taken: set[tuple[Tag, int]]  # the arms that this run or an earlier one went into
    met: dict[tuple[Tag, Hashable], int] = field(default_factory=dict)  # each choice on the way, and its size
    passed_over: list[tuple[Tag, int]] = field(default_factory=list)  # arms that an earlier choice ruled out
    gaps: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    chosen: set[str] = field(default_factory=set)  # the variables that may differ between runs
    written: int = 0

    def text(self, nodes: list[Tag | str]) -> str:
        return "".join(each if isinstance(each, str) else self._tag(each) for each in nodes)

    def _tag(self, tag: Tag) -> str:
        match tag.name:
            case "if" | "unless" | "case" if tag.arms:
                return self.text(self._arm(tag))
            case "condition" | "incrementcondition" if tag.arms:
                return f"(({self.text(tag.arms[0][1])}\n) IS NOT NULL)"
            case "for" if tag.arms:
                self.variables.pop(tag.argument.partition(" ")[0], None)
                return "".join(self.text(nodes) for _, nodes in tag.arms)
            case "capture" if tag.arms:
                self._assign(tag.argument, self.text(tag.arms[0][1]))
            case "assign":
                name, _, value = tag.argument.partition("=")
                self._assign(name.strip(), self._value(tag, value))
            case "echo" | "parameter":
                return self._value(tag, tag.argument + ("._parameter_value" if tag.name == "parameter" else ""))
            case "date_start" | "date_end":
                return "CAST(NULL AS TIMESTAMP)"
            case "comment" | "raw" | "endraw" | "break" | "continue" | "#":
                pass
            case _:
                self.gaps.append(f"the Liquid tag {{% {tag.name[:40]} %}} is not understood")
        return ""

    def _assign(self, name: str, value: str) -> None:
        self.variables[name] = value
        self.chosen.update([name] if self.met else [])

    def _choice(self, tag: Tag, question: str, count: int) -> int:
        if count == 1:
            return 0
        self.met[tag, (question, count)] = count
        return self.plan.get((question, count), 0)

    def _arm(self, tag: Tag) -> list[Tag | str]:
        arms = [*tag.arms, (None, [])]
        if tag.name == "case":
            arms = [(test and f"{tag.argument} == {test}", nodes) for test, nodes in arms[1:]]
        possible: list[int] = []
        for number, (test, _) in enumerate(arms):
            holds = True if test is None else self._holds(tag, test)
            if holds is not None and tag.name == "unless" and number == 0:
                holds = not holds
            possible += [number] if holds is not False else []
            if holds:
                break
        words = {word for test, _ in arms for word in re.findall(r"\w+", test or "")}
        if words & self.chosen or "_parameter_value" in words:
            self.passed_over += [(tag, number) for number in range(len(arms) - 1) if number not in possible]
        question = f"{tag.name} {[arms[number][0] for number in possible]}"
        arm = self.plan.get(tag, possible[self._choice(tag, question, len(possible))])
        self.taken.add((tag, arm))
        return arms[arm][1]

    def _holds(self, tag: Tag, test: str) -> bool | None:
        """Known only where two known values are compared."""
        found = _COMPARISON.fullmatch(test)
        left, right = (self._constant(tag, found[1]), self._constant(tag, found[3])) if found else (None, None)
        return None if not found or left is None or right is None else (left == right) == (found[2] == "==")

    def _constant(self, tag: Tag, term: str) -> str | None:
        name, _, attribute = term.rpartition(".")
        block = self.parameter(name) if attribute == "_parameter_value" else None
        if block and (allowed := _allowed(block)):
            return allowed[self._choice(tag, block.name + str(allowed), len(allowed))]
        literal = _LITERAL.fullmatch(term)
        value = literal[literal.lastindex or 0] if literal else self.variables.get(term, UNKNOWN)
        return None if UNKNOWN in value or "@{" in value else value.strip("'")

    def _value(self, tag: Tag, expression: str) -> str:
        terms = [each.strip() for each in re.findall(r"(?:'[^']*'|\"[^\"]*\"|[^|])+", expression)] or [""]
        value = self._term(tag, terms[0])
        for name, _, argument in (each.partition(":") for each in terms[1:]):
            if name in _FILTERS and UNKNOWN not in value:
                value = _FILTERS[name](value)
            elif name in ("append", "prepend"):
                added = self._term(tag, argument.strip())
                value = value + added if name == "append" else added + value
            elif name == "replace" and (pair := _PAIR.fullmatch(argument.strip())) and UNKNOWN not in value:
                old, new = pair[1][1:-1], pair[2][1:-1]
                value = value.replace(old, new) if value.count(old) * len(new) < MAX_TEXT - len(value) else UNKNOWN
            else:
                value = _SAFE_OUTPUTS.get(name, UNKNOWN)
        return value

    def _term(self, tag: Tag, term: str) -> str:
        name, _, attribute = term.rpartition(".")
        if literal := _LITERAL.fullmatch(term):
            return literal[literal.lastindex or 0]
        if term == "_view._name":
            return "${TABLE}"
        if attribute == "_sql":
            return f"${{{name}}}"
        if attribute in ("_in_query", "_is_selected", "_is_filtered"):
            return ("true", "false")[self._choice(tag, term, 2)]
        if attribute == "_parameter_value" and (block := self.parameter(name)):
            return self._parameter_value(tag, block)
        if term.startswith("_user_attributes"):
            return ATTRIBUTE
        value = self.variables.get(term, UNKNOWN)
        self.written += len(value)
        return value if self.written < MAX_TEXT else UNKNOWN

    def _parameter_value(self, tag: Tag, block: Block) -> str:
        """Only an unquoted one can name a column or a table. Any other gives a literal that stands for all."""
        kind, allowed = block.values.get("type", "string"), _allowed(block)
        if kind == "unquoted":
            default = block.values.get("default_value", "")
            allowed = allowed or ([default] if default.isdigit() else [*block.names("default_value"), UNKNOWN])
            return allowed[self._choice(tag, block.name + str(allowed), len(allowed))]
        sample = next(iter(allowed), block.values.get("default_value", ""))
        literal = _SAMPLES.get(kind, f"'{sample if sample.isidentifier() else 'text'}'")
        if tag.name != "assign":
            return literal
        # A variable may be compared later, so each value counts.
        value = allowed[self._choice(tag, block.name + str(allowed), len(allowed))] if allowed else UNKNOWN
        return value if kind in ("number", "yesno") else f"'{value}'"


def _allowed(parameter: Block) -> list[str]:
    values = [each.values.get("value", "") for each in parameter.children("allowed_value")]
    return list(dict.fromkeys([*parameter.names("default_value"), *values])) if values else []
