"""Metabase: questions, models, metrics and dashboards, from its API or from recorded answers of it."""

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Content, Source
from lineage_graph.feeds.bi.tools.metabase.cards import Cards
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.dashboards import dashboards_of
from lineage_graph.feeds.bi.tools.metabase.definitions import definitions_of
from lineage_graph.feeds.bi.tools.metabase.instance import Api, Instance
from lineage_graph.feeds.bi.tools.metabase.recordings import Recordings


def read(source: Source) -> Content:
    api = _api(source)
    instance = Instance(api, source.scope)
    if not instance.all("card") and not instance.all("dashboard"):
        raise LineageError(" ".join([api.has_nothing, *(f"{each.rstrip('.')}." for each in api.unlisted[:1])]))
    catalog, content = Catalog(instance), Content(scope=instance.scope, unlisted=api.unlisted)
    cards = Cards(catalog)
    cards.add_to(content)
    content.dashboards = list(dashboards_of(cards))
    content.fields += definitions_of(catalog)
    content.datasets += catalog.datasets()  # last, since a query may ask for a table that was not listed
    return content


def _api(source: Source) -> Api:
    if not source.is_address:
        return Recordings(source)
    from lineage_graph.feeds.bi.tools.metabase.live import LiveApi  # only this needs the extra

    return LiveApi(source.location)
