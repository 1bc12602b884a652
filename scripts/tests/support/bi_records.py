"""A short way to write what a BI reader gives."""

from lineage_graph.feeds.bi.content import (
    Chart,
    Column,
    Connection,
    Content,
    Dashboard,
    Dataset,
    Field,
    Formula,
    Read,
    Sql,
)
from lineage_graph.names import split_name

WAREHOUSE = Connection("wh", "duckdb", "db", "s")


def table(key, name=None, connection=WAREHOUSE, **more):
    return Dataset(key=key, name=key, connection=connection, tables=[tuple(split_name(name or key))], **more)


def query(key, *texts, connection=WAREHOUSE, **more):
    return Dataset(key=key, name=key, connection=connection, queries=texts, **more)


def formula(*parts, **more):
    """A part may be written `dataset.column`."""
    return Formula(tuple(Column(*each.split(".")) if isinstance(each, str) else each for each in parts), **more)


def sql(text, *datasets):
    """Each dataset is its own alias."""
    return Sql(text, tuple((each, each) for each in datasets))


def read(role, *parts, name=None, is_guess=False, **more):
    return Read(role, formula(*parts, **more), name, is_guess)


def chart(key, *reads, **more):
    """Anything but a Read is shown."""
    return Chart(
        key=key, name=key, reads=[each if type(each) is Read else read("shown", each) for each in reads], **more
    )


def field(key, *parts, text=None, **more):
    return Field(key=key, name=key, formula=formula(*parts, text=text), **more)


def dashboard(key, *charts, **more):
    return Dashboard(key=key, name=key, charts=charts, **more)


def content(*items, scope="test", unlisted=()):
    kinds = {"datasets": Dataset, "fields": Field, "charts": Chart, "dashboards": Dashboard}
    lists = {name: [each for each in items if type(each) is kind] for name, kind in kinds.items()}
    return Content(scope=scope, unlisted=list(unlisted), **lists)
