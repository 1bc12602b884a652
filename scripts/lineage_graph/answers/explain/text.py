"""An explanation as text: the answer first, and then as much of the rest as fits a screen or two."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

from lineage_graph.answers.answer import Content
from lineage_graph.answers.wording import with_type
from lineage_graph.progress import counted

_WIDTH = 118
_LINES = {"trail": 50, "rows": 30, "changes": 10}  # after these, a section counts its other entries
_STEPS_OF_FIRST, _STEPS_OF_OTHERS = 12, 5
_WIDE_FAN, _KEPT_OF_A_FAN = 8, 2
_VALUES = ("expression", "aggregate", "window", "constant", "rename", "union")
_FIRST_CLAUSES = ("from", "set operation", "incremental", "snapshot", "unknown", "cut", "columns")
_INPUT_WORDS = {"merged": "copied from one of", "reads": "reads"}
_EDGE_WORDS = {"value": "input", "result": "input", "rows": "column that decides rows", "depends_on": "parent"}


class Text:
    def __init__(self, content: Content, is_full: bool) -> None:
        self._content, self._is_full, self._is_cut = content, is_full, False
        self._notes: set[str] = set()

    @classmethod
    def lines_of(cls, content: Content, is_full: bool) -> Iterator[str]:
        text = cls(content, is_full)
        yield from text._answer()
        yield from text._section("trail", "Steps, nearest first", "column", text._column)
        yield from text._section("rows", "What decides the rows", "asset", text._rows)
        if content["beyond"]:
            yield from ["", *text._wrapped(f"Past --depth, the trail goes on at {text._names(content['beyond'])}.", 0)]
        yield from text._section("changes", f"Changed since {content['since'][:10]}", "change", text._change)
        if not content["changes"]:
            first = content["history_from"] or ""
            since = f"its first load, of {first[:10]}" if first > content["since"] else content["since"][:10]
            yield from ["", f"The graph has recorded no change on this trail since {since}."]
        if text._is_cut:
            yield from ["", "This is cut short. --full shows all, and `lineage explain` takes any column named above."]

    def _answer(self) -> Iterator[str]:
        content = self._content
        name, formula, copied = content["name"], content["formula"], content["copy_of"]
        if copied:
            yield from self._wrapped(f"{name} is a copy of {copied}{'' if formula else '.'}", 0)
        if formula:
            yield from self._wrapped(f"{copied or name} = {self._cut(formula, 500)}", 0)
        elif any(each["gap"] == "unknown_column" for each in content["blind_spots"]):
            yield from self._wrapped(f"{name}: the graph does not know this column, so this is about its table.", 0)
        elif not copied:
            yield with_type(name, content["node_type"])
        yield from self._ends()

    def _ends(self) -> Iterator[str]:
        content = self._content
        ends = [*content["sources"], *content["row_sources"]]
        if len(ends) == 1 and "stops" not in ends[0] and ends[0]["name"] in (content["name"], content["copy_of"]):
            yield f"The trail ends there ({ends[0]['type']})."
            return
        for key, title in (
            ("sources", "Sources"),
            ("row_sources", "Its rows come from" if not content["trail"] else "Rows from"),
        ):
            if names := [each["name"] for each in content[key] if "stops" not in each]:
                yield from self._wrapped(f"{title}: {self._names(names, 8)}", 0)
        if stops := [each["name"] for each in ends if "stops" in each]:
            yield from self._wrapped(f"The trail stops short of a source at {self._names(stops)}.", 0)
        if guesses := [each["name"] for each in content["trail"] if "guessed" in each]:
            yield from self._wrapped(f"The trail is a guess above {self._names(guesses)}.", 0)

    def _section(self, key: str, title: str, unit: str, layout: Callable[[Content, bool], Iterator[str]]) -> list[str]:
        entries = [each for each in self._content[key] if each.get("how") != "source"]
        entries = _with_runs_folded(entries) if key == "rows" else entries
        chosen = _with_fans_narrowed(entries) if key == "trail" and not self._is_full else entries
        lines: list[str] = []
        listed = 0
        while listed < len(chosen) and (self._is_full or len(lines) < _LINES[key] or listed == len(entries) - 1):
            lines += layout(chosen[listed], listed == 0)
            listed += 1
        if listed < len(entries):
            self._is_cut, farthest = True, max(each.get("hops", 0) for each in entries)
            rest = counted(len(entries) - listed, f"more {unit}")
            lines.append(f"  and {rest}" + (f", up to {counted(farthest, 'asset')} back" if farthest else ""))
        return ["", f"{title}:", *lines] if lines else []

    def _column(self, entry: Content, is_first: bool) -> Iterator[str]:
        name, how = entry["name"], entry["how"]
        if how == "copied":
            through = [_without_ending(each, name) for each in entry.get("through", ())]
            passed = f" through {self._names(through, 4)}" if through else ""
            yield from self._wrapped(f"{name}: copied{passed} from {entry['inputs'][0]}", 2)
            return
        yield from self._heading(entry)
        yield from self._steps(entry.get("steps", []), is_first)
        if inputs := entry.get("inputs"):
            words = _INPUT_WORDS.get(how, "from" if "steps" in entry else "computed from")
            yield from self._wrapped(f"{words} {self._names(inputs, 8 if is_first else 4)}", 4)
        if guessed := entry.get("guessed"):
            yield from self._wrapped(f"guessed to come from {self._names(guessed)}", 4)
        if tables := entry.get("tables"):
            yield from self._wrapped(f"from unknown columns of {self._names(tables)}", 4)
        if how == "unknown":
            yield from self._wrapped(f"The trail stops: {entry['note']}", 4)
        else:
            yield from self._note(entry)

    def _rows(self, entry: Content, is_first: bool) -> Iterator[str]:
        if "same_as" in entry:
            passed = f" through {self._names(entry['through'], 4)}" if entry["through"] else ""
            yield from self._wrapped(f"{entry['name']}: every row passed on{passed} from {entry['same_as']}", 2)
            return
        yield from self._heading(entry)
        yield from self._steps(entry.get("steps", []), is_first, are_clauses=True)
        if tables := entry.get("tables"):
            yield from self._wrapped(f"reads {self._names(tables)}", 4)
        yield from self._note(entry)

    def _note(self, entry: Content) -> Iterator[str]:
        """Each is said once, since the blind spots name every asset that it holds for."""
        if (note := entry.get("note")) and (self._is_full or note not in self._notes):
            self._notes.add(note)
            yield from self._wrapped(f"Note: {note}", 4)

    def _heading(self, entry: Content) -> list[str]:
        return self._wrapped(entry["name"] + (f"  ({entry['file']})" if "file" in entry else ""), 2)

    def _steps(self, steps: list[Content], is_first: bool, are_clauses: bool = False) -> Iterator[str]:
        most = _STEPS_OF_FIRST if is_first else _STEPS_OF_OTHERS
        listed = steps if self._is_full or not are_clauses else _without_keys(steps)
        listed = listed if self._is_full or len(listed) <= most + 1 else listed[:most]
        for step in listed:
            is_value = step["type"] in _VALUES
            follows = are_clauses and step["type"] not in _FIRST_CLAUSES and step is not steps[0]
            place = f"in {step['cte']}: " if "cte" in step and (is_value or not follows) else ""
            indent = 4 + follows * (4 if is_value else 2)
            text = self._cut(_described(step), 400 if is_first and not are_clauses else _WIDTH - indent - len(place))
            yield from self._wrapped(place + text, indent)
            if over := step.get("over"):
                words = "counts the rows of" if step.get("counts_rows") else "over the rows of"
                yield from self._wrapped(self._cut(f"{words} {over}", _WIDTH - indent - 2), indent + 2)
        if len(listed) < len(steps):
            self._is_cut = True
            yield f"    and {counted(len(steps) - len(listed), 'more step')}"

    def _change(self, change: Content, _: bool) -> Iterator[str]:
        what = change["change"]
        if "input" in change:
            what = f"{_EDGE_WORDS.get(change['edge_type'], change['edge_type'])} {change['input']} {what}"
        elif "setting" in change:
            what = f"{change['setting']} changed"
        elif what == "redefined" and change.get("old") == change.get("new"):
            what = "an earlier step changed" if "old" in change else "its SQL changed"
        yield from self._wrapped(f"{change['at'][:16].replace('T', ' ')}  {change['name']}: {what}", 2)
        if change.get("old") != change.get("new"):
            absent = "not set" if "setting" in change else "a copy"
            for word, key in ("was", "old"), ("now", "new"):
                yield from self._wrapped(f"{word} {self._cut(change.get(key, absent), 200)}", 6)

    def _names(self, names: Sequence[str], most: int = 5) -> str:
        if self._is_full or len(names) <= most + 1:
            return ", ".join(names)
        self._is_cut = True
        return f"{', '.join(names[:most])} and {len(names) - most} more"

    def _cut(self, text: str, most: int) -> str:
        most = max(most, 60)
        if self._is_full or len(text) <= most:
            return text
        self._is_cut = True
        return f"{text[: most - 17].rstrip()}… (+{len(text) - most + 17:,} chars)"

    def _wrapped(self, text: str, indent: int) -> list[str]:
        first, others = " " * indent, " " * (indent + 4)
        wrapper = textwrap.TextWrapper(_WIDTH, first, others, break_long_words=False, break_on_hyphens=False)
        return wrapper.wrap(text)


def _described(step: Content) -> str:
    text: str = step["expression"] or ""
    if step["type"] in ("unknown", "cut"):
        return f"{step['name']}: not known, since {text}" if "name" in step else f"Note: {text}"
    if step["type"] in ("metric filter", "metric group"):
        return f"{step['name']}: {'only where' if step['type'] == 'metric filter' else 'grouped by'} {text}"
    # An import CTE hides the table's name.
    hidden = [each for each in step.get("tables", ()) if each.rpartition(".")[2] not in text]
    if hidden and step["type"] in ("from", "join"):
        before, on, after = text.partition(" ON ")
        return f"{before} [{', '.join(hidden)}]{on}{after}"
    return f"{step['name']} = {text}" if "name" in step else text


def _without_ending(column: str, namesake: str) -> str:
    """Only the table, where the column keeps its name."""
    return column.removesuffix("." + namesake.rpartition(".")[2])


def _with_runs_folded(entries: list[Content]) -> list[Content]:
    """Assets that pass every row on become one line for each run of them."""
    passing = {each["name"]: each["same_as"] for each in entries if "same_as" in each}
    folded = []
    for entry in entries:
        if "same_as" not in entry:
            folded.append(entry)
        elif entry["name"] in passing:
            through, last = [], passing.pop(entry["name"])
            while last in passing:
                through.append(last)
                last = passing.pop(last)
            folded.append(entry | {"through": through, "same_as": last})
    return folded


def _with_fans_narrowed(entries: list[Content]) -> list[Content]:
    """The inputs of a wide union are much alike, and would leave no room for what lies behind them."""
    wanted, chosen = {each["name"] for each in entries[:1]}, []
    for entry in entries:
        if entry["name"] in wanted:
            inputs = [*entry.get("inputs", ()), *entry.get("guessed", ())]
            wanted.update(inputs[:_KEPT_OF_A_FAN] if len(inputs) > _WIDE_FAN else inputs)
            chosen.append(entry)
    return chosen


def _without_keys(steps: list[Content]) -> list[Content]:
    """Of the values that clauses use, only those that pick rows, such as the `rn` of `where rn = 1`."""
    kept, clause = [], None
    for step in steps:
        clause = clause if step["type"] in _VALUES else step["type"]
        if step["type"] not in _VALUES or clause not in ("join", "group"):
            kept.append(step)
    return kept
