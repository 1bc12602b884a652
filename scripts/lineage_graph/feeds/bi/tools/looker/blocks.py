"""A block of LookML, and how a refinement or an extension is laid over one."""

from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_TEXT = 10**6  # characters in one value, once constants and ${EXTENDED} are filled in

_SINGLE_BLOCKS = ("derived_table", "create_process")
_ADDED_BLOCKS = ("access_filter", "action", "allowed_value", "bind_filters", "filters", "link")
_ADDED_LISTS = ("extends", "filters", "sql_step")
_RIVALS = ({"sql_table_name", "derived_table"}, {"sql", "explore_source", "sql_create", "create_process"})


@dataclass(eq=False, slots=True)
class Block:
    kind: str
    name: str = ""
    file_path: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)  # of `[a: "x"]`, only the keys
    named: dict[str, dict[str, "Block"]] = field(default_factory=dict)  # by kind; all fields but groups are `field`
    unnamed: dict[str, list["Block"]] = field(default_factory=dict)
    gaps: tuple[str, ...] = ()
    layers: tuple["Block", ...] = ()  # the written blocks that it is made of, if several

    def is_set(self, key: str) -> bool:
        return self.values.get(key) in ("yes", "true")

    def child(self, kind: str) -> "Block | None":
        return next(iter(self.children(kind)), None)

    def children(self, kind: str) -> list["Block"]:
        return [*self.named.get(kind, {}).values(), *self.unnamed.get(kind, ())]

    def names(self, key: str) -> list[str]:
        """The fields that a setting names: as `key: a`, `key: [a]`, `key: [a: "x"]` or `key: {field: a}`."""
        in_blocks = [each.values["field"] for each in self.children(key) if "field" in each.values]
        return [*([self.values[key]] if key in self.values else []), *self.lists.get(key, ()), *in_blocks]

    def settings(self) -> Iterator[tuple[str, str]]:
        """Each key with each of its texts, at any depth."""
        yield from self.values.items()
        yield from ((key, text) for key, texts in self.lists.items() for text in texts)
        for kind in (*self.named, *self.unnamed):
            for child in self.children(kind):
                yield from child.settings()

    @property
    def keys(self) -> set[str]:
        return {*self.values, *self.named, *self.unnamed}

    @property
    def written(self) -> tuple["Block", ...]:
        return self.layers or (self,)


def laid_over(under: Block, over: Block) -> Block:
    """`over` wins, except for the settings that Looker adds up."""
    replaced = {key for rivals in _RIVALS if rivals & over.keys for key in rivals - over.keys}
    result = Block(
        over.kind,
        over.name.lstrip("+"),
        over.file_path,
        values={key: text for key, text in under.values.items() if key not in replaced},
        lists=dict(under.lists),
        named={kind: dict(blocks) for kind, blocks in under.named.items() if kind not in replaced},
        unnamed={kind: blocks for kind, blocks in under.unnamed.items() if kind not in replaced},
        gaps=tuple(dict.fromkeys(under.gaps + over.gaps)),
        layers=tuple(dict.fromkeys(under.written + over.written)),
    )
    for key, text in over.values.items():
        result.values[key] = _extended(text, under.values.get(key))
    for key, texts in over.lists.items():
        result.lists[key] = list(dict.fromkeys(under.lists.get(key, []) + texts)) if key in _ADDED_LISTS else texts
    for kind, named in over.named.items():
        kept = result.named.setdefault(kind, {})
        if kind == "explore_source" and kept.keys() != named.keys():
            kept.clear()
        kept.update({name: laid_over(kept[name], each) if name in kept else each for name, each in named.items()})
    for kind, blocks in over.unnamed.items():
        earlier = result.unnamed.get(kind, [])
        if kind in _SINGLE_BLOCKS and earlier:
            result.unnamed[kind] = [laid_over(earlier[-1], blocks[-1])]
        else:
            result.unnamed[kind] = list(dict.fromkeys(earlier + blocks)) if kind in _ADDED_BLOCKS else blocks
    return result


def _extended(text: str, earlier: str | None) -> str:
    if earlier is None or text.count("${EXTENDED}") * len(earlier) > MAX_TEXT:
        return text
    return text.replace("${EXTENDED}", f"{earlier}\n" if "--" in earlier else earlier)
