"""A model's views or explores, with refinements and `extends` applied."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from lineage_graph.feeds.bi.tools.looker.blocks import Block, laid_over

MAX_EXTENDS_DEPTH = 100


class Declarations:
    """Weakest first: what it extends, what its refinements extend, the block itself, and its refinements."""

    def __init__(self, kind: str, blocks: Iterable[Block]) -> None:
        self._kind = kind
        self._layers: dict[str, list[Block]] = {}
        self._resolved: dict[str, Block] = {}
        own = [each for each in blocks if each.kind == kind and each.name]
        for block in own:
            if not block.name.startswith("+"):
                twice = (f"the {kind} {block.name} is declared twice",) if block.name in self._layers else ()
                self._layers[block.name] = [replace(block, gaps=block.gaps + twice) if twice else block]
        for block in own:
            if block.name.startswith("+"):
                name = block.name[1:]
                missing = Block(kind, name, gaps=(f"the {kind} {name} is refined, but is in no file that was read",))
                self._layers.setdefault(name, [missing]).append(block)
        self.extended = {name for block in own for name in block.lists.get("extends", ())}

    def __contains__(self, name: str) -> bool:
        return name in self._layers

    @property
    def usable(self) -> list[str]:
        """Those without `extension: required`, which is not inherited."""
        return [
            name
            for name, layers in self._layers.items()
            if all(each.values.get("extension") != "required" for each in layers)
        ]

    def resolved(self, name: str, trail: tuple[str, ...] = ()) -> Block:
        if name not in self._layers:
            return Block(self._kind, name, gaps=(f"the {self._kind} {name} is in no file that was read",))
        if name in trail or len(trail) > MAX_EXTENDS_DEPTH:
            return Block(self._kind, name, gaps=(f"the {self._kind} {name} extends itself, or too many others",))
        if name not in self._resolved:
            layers = self._layers[name]
            bases = dict.fromkeys(base for each in layers for base in each.lists.get("extends", ()))
            self._resolved[name] = reduce(
                laid_over, [*(self.resolved(base, (*trail, name)) for base in bases), *layers]
            )
        return self._resolved[name]
