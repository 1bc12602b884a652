"""Dashboards: the cards on them, and what their filters read."""

import re
from collections.abc import Iterator

from lineage_graph.feeds.bi.content import Dashboard, Read
from lineage_graph.feeds.bi.tools.metabase.cards import Cards
from lineage_graph.feeds.bi.tools.metabase.instance import Json, dashcards_of, objects_in


def dashboards_of(cards: Cards) -> Iterator[Dashboard]:
    for _, found in sorted(cards.instance.all("dashboard").items()):
        shown = dict.fromkeys(number for placed in dashcards_of(found) for number in _cards_on(placed))
        if shown and shown.keys() <= cards.left_out:
            continue
        dashboard = Dashboard(**cards.instance.described("dashboard", found, "dashboard"))
        dashboard.charts = [cards.instance.key("card", number) for number in shown if number not in cards.left_out]
        dashboard.reads = list(dict.fromkeys([*_wired(cards, found), *cards.filters.of_values(found)]))
        dashboard.gaps = list(_gaps(found))
        if dashboard.url and (slug := "-".join(re.findall(r"[a-z0-9]+", dashboard.name.lower()))):
            dashboard.other_urls = [f"{dashboard.url}-{slug}"]  # as the browser shows it
        yield dashboard


def _cards_on(placed: Json) -> list[int]:
    """None, for a text, a heading or a link."""
    held = objects_in(placed.get("card")) + objects_in(placed.get("series"))
    return [each for each in (placed.get("card_id"), *(card.get("id") for card in held)) if isinstance(each, int)]


def _wired(cards: Cards, dashboard: Json) -> Iterator[Read]:
    """A mapping lingers when its filter is removed, or its card replaced."""
    filters = [each.get("id") for each in objects_in(dashboard.get("parameters"))]
    for placed in dashcards_of(dashboard):
        for mapping in objects_in(placed.get("parameter_mappings")):
            number = mapping.get("card_id") or placed.get("card_id")
            is_wired = mapping.get("parameter_id") in filters and number in _cards_on(placed)
            if is_wired and isinstance(number, int) and number not in cards.left_out and not placed.get("action_id"):
                yield from cards.filters.of_target(number, mapping.get("target"))


def _gaps(dashboard: Json) -> Iterator[str]:
    placed = dashboard.get("dashcards", dashboard.get("ordered_cards"))
    if not isinstance(placed, list):
        yield "its cards were not given"
    elif not all(isinstance(each, dict) and isinstance(each.get("card_id"), int | None) for each in placed):
        yield "one of its cards has a shape that is not known"
    if any(each.get("action_id") for each in dashcards_of(dashboard)):
        yield "it has a button for an action, and actions are not read"
