"""All that one Metabase has told, by kind and id, whether a server or a recording told it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, Protocol

from lineage_graph.feeds.bi.content import Person
from lineage_graph.times import timestamp

Json = dict[str, Any]
Kind = Literal["card", "dashboard", "database", "table", "field", "snippet", "segment", "measure", "metric", "user"]
BAD_SHAPE = (AttributeError, LookupError, RecursionError, TypeError, ValueError)  # what odd JSON raises
_CHILDREN: dict[Kind, dict[str, tuple[Kind, str]]] = {  # each with the key by which it names its holder
    "database": {"tables": ("table", "db_id")},
    "table": {
        "fields": ("field", "table_id"),
        "segments": ("segment", "table_id"),
        "measures": ("measure", "table_id"),
        "metrics": ("metric", "table_id"),
    },
}
_COPIES: dict[Kind, dict[str, Kind]] = {"table": {"db": "database"}, "field": {"target": "field", "table": "table"}}


class Api(Protocol):
    scope: str
    address: str | None  # for links
    unlisted: list[str]  # why more may exist
    has_nothing: str  # the error, if it gives no question and no dashboard

    def listed(self) -> Iterator[tuple[Kind, Json]]:
        """One thing may come several times, each time with some of its keys. A later value prevails."""

    def one(self, kind: Kind, number: int) -> Json | None:
        """What the lists leave out, such as a field that is no longer active."""


class Instance:
    def __init__(self, api: Api, scope: str | None) -> None:
        self._api, self.scope = api, scope or api.scope
        self._known: dict[Kind, dict[int, Json]] = defaultdict(dict)
        self._asked: set[tuple[Kind, int]] = set()
        for kind, each in api.listed():
            if not self._add(kind, each) and kind in ("card", "dashboard"):
                api.unlisted.append(f"a {kind} has no number for its id")

    def all(self, kind: Kind) -> dict[int, Json]:
        return self._known[kind]

    def find(self, kind: Kind, number: object) -> Json | None:
        if not isinstance(number, int):
            return None
        if number not in self._known[kind]:
            self.ask(kind, number)
        return self._known[kind].get(number)

    def ask(self, kind: Kind, number: int) -> None:
        if (kind, number) not in self._asked:
            self._asked.add((kind, number))
            self._add(kind, self._api.one(kind, number))

    def key(self, kind: Kind, number: object) -> str:
        return f"{self.scope}/{number}" if kind in ("card", "dashboard") else f"{self.scope}/{kind}/{number}"

    def described(self, kind: Kind, found: Json, page: str | None = None) -> dict[str, Any]:
        """The arguments that every Item takes. `page` begins the path of its link."""
        views, collection = found.get("view_count"), found.get("collection")
        is_archived = found.get("archived") or (isinstance(collection, dict) and collection.get("archived"))
        return {
            "key": self.key(kind, found["id"]),
            "name": text_of(found.get("name")) or f"{kind} {found['id']}",
            "description": text_of(found.get("description")),
            "url": self._api.address and page and f"{self._api.address}/{page}/{found['id']}",
            "owners": self._creator(found),
            "view_count": views if isinstance(views, int) else None,
            "last_used_at": timestamp(found.get("last_viewed_at") or found.get("last_used_at")),
            "state": "archived" if is_archived else "live",
        }

    def _creator(self, found: Json) -> list[Person]:
        number = found.get("creator_id")
        user: Json = {}
        for each in objects_in([found.get("last-edit-info"), found.get("creator")]):
            user |= each if each.get("id") == number or each is found.get("creator") else {}
        user |= self.find("user", number or user.get("id")) or {}
        names = filter(None, (text_of(user.get(each)) for each in ("first_name", "last_name")))
        name, email = text_of(user.get("common_name")) or " ".join(names), text_of(user.get("email"))
        if email and email.endswith("@api-key.invalid"):  # an API key is a user with a made-up address
            email = None
        return [Person(name or None, email, user.get("is_active") is False)] if name or email else []

    def _add(self, kind: Kind, found: Json | None, is_copy: bool = False) -> bool:
        """A copy within something else fills in only what is not known."""
        if not found or not isinstance(found.get("id"), int):
            return False
        if kind == "metric" and "definition" not in found:  # from 0.51, a metric is a card
            return True
        known = self._known[kind].setdefault(found["id"], {})
        known.update(found | known if is_copy else found)
        for key, (child_kind, own_id) in _CHILDREN.get(kind, {}).items():
            for each in objects_in(found.get(key)):
                self._add(child_kind, {own_id: found["id"]} | each, is_copy)
        for key, copy_kind in _COPIES.get(kind, {}).items():
            for each in objects_in(found.get(key)):
                self._add(copy_kind, each, is_copy=True)
        for placed in dashcards_of(found) if kind == "dashboard" else ():
            for card in objects_in(placed.get("card")) + objects_in(placed.get("series")):
                if "dataset_query" in card:  # of a card that the account may not see, there is only the id
                    self._add("card", card, is_copy=True)
        return True


def dashcards_of(dashboard: Json) -> list[Json]:
    return objects_in(dashboard.get("dashcards") or dashboard.get("ordered_cards"))


def objects_in(value: object) -> list[Json]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def text_of(value: object) -> str | None:
    return value if isinstance(value, str) and value.strip() else None
