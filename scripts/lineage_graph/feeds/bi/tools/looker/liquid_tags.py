"""Split a Liquid template into text and nested tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_DEPTH = 50
TAG = re.compile(r"\{%-?((?:(?!\{%).)*?)-?%\}|\{\{-?((?:(?!\{\{).)*?)-?\}\}", re.DOTALL)
_OPENERS = ("if", "unless", "case", "for", "capture", "condition", "incrementcondition", "comment")


@dataclass(eq=False)
class Tag:
    name: str
    argument: str
    arms: list[tuple[str | None, list["Tag | str"]]] = field(default_factory=list)  # each test, or None for `else`


def _pieces(template: str) -> Iterator[Tag | str]:
    end = 0
    for found in TAG.finditer(template):
        yield template[end : found.start()]
        end = found.end()
        if found[1] is None:
            yield Tag("echo", found[2].strip())
        else:
            name, *argument = found[1].split() or [""]
            yield Tag(name, " ".join(argument))
    yield template[end:]


def tree_of(template: str) -> tuple[list[Tag | str], list[str]]:
    """With its gaps."""
    stack = [Tag("", "", [(None, [])])]
    for piece in _pieces(template):
        holder = stack[-1]
        if isinstance(piece, Tag) and piece.name in ("elsif", "when", "else") and holder.name:
            holder.arms.append((None if piece.name == "else" else piece.argument, []))
        elif isinstance(piece, Tag) and holder.name and piece.name == f"end{holder.name}":
            stack.pop()
        else:
            holder.arms[-1][1].append(piece)
            if isinstance(piece, Tag) and piece.name in _OPENERS and len(stack) < MAX_DEPTH:
                piece.arms.append((piece.argument, []))
                stack.append(piece)
    return stack[0].arms[0][1], [f"its Liquid never closes {{% {each.name} %}}" for each in stack[1:]]
