"""Tableau's files and folders: packages, connections, published data sources, and bad input."""

import random
import zipfile
from xml.etree import ElementTree

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access import files
from lineage_graph.feeds.bi.content import Connection, Source
from lineage_graph.feeds.bi.tools.tableau import document, read
from support import made_up_tableau
from support.bi import resolved
from support.made_up_tableau import calculation, data_source, equal, join, proxy, related, sheet, table, workbook

TABLES = {"db.s.orders": "id total cost status", "db.s.lines": "order_id price"}
SALES = related(
    "sales",
    {"orders": "id total cost status", "lines": "order_id price"},
    [("orders", "id", "lines", "order_id")],
    "<repository-location id='Sales_1'/><filter column='[status]'/>" + calculation("margin", "[total] - [cost]"),
)
OWN = calculation("margin", "[total]", "layered='true'") + calculation("twice", "2 * [margin]")
ON_SALES = workbook([proxy("d", "Sales_1", OWN)], [sheet("Café", "sum:twice:qk"), sheet("Lines", "sum:price:qk")])


def saved(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return str(folder)


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_workbook_is_joined_to_its_published_data_source(tmp_path, is_imported):
    saved(tmp_path, {"a.twb": ON_SALES, "z/any name.tds": SALES})
    source = Source(str(tmp_path / "a.twb" if is_imported else tmp_path), imports=[str(tmp_path / "z")])
    found = resolved(read(source), TABLES, "postgres")
    assert found["Café"].breaks_on == {"orders.total", "orders.cost", "orders.status"}
    assert found["Lines"].breaks_on == {"lines.price", "lines.order_id", "orders.id", "orders.status"}
    assert (found.gaps, found["Café"].may_break_on) == ({}, set())


@pytest.mark.parametrize(
    ("others", "reason"),
    [({}, "Sales_1 is not in this load"), ({"b.tds": SALES, "c.tds": SALES}, "may be any of b.tds, c.tds")],
)
def test_without_it_lineage_stops_with_a_reason(tmp_path, others, reason):
    found = resolved(read(Source(saved(tmp_path, {"a.twb": ON_SALES, **others}))), TABLES, "postgres")
    assert reason in str(found.gaps)
    assert found["Café"].breaks_on == set()


def test_a_data_source_by_itself_offers_its_columns(tmp_path):
    found = resolved(read(Source(saved(tmp_path, {"Sales.tds": SALES}))), TABLES, "postgres")
    assert found["Sales"].outputs["price"] == {"lines.price"}
    assert found["Sales"].breaks_on == {"orders.id", "orders.status", "lines.order_id"}
    assert found["margin"].breaks_on == {"orders.total", "orders.cost"}


@pytest.mark.parametrize(
    ("attributes", "name", "connection", "parts"),
    [
        ("class='snowflake' dbname='DB' schema='S'", "[T]", ("snowflake", "DB", "S"), "T"),
        ("class='bigquery' CATALOG='p' schema='s'", "[p.s].[t]", ("bigquery", "p", "s"), "p s t"),
        ("class='mysql' dbname='shop'", "[t]", ("mysql", None, "shop"), "t"),
        ("class='postgres_jdbc' dbname='db'", "[x].[a.b].[t]", ("postgres", "db", None), "x a.b t"),
        ("class='genericjdbc' jdbcurl='jdbc:x://h?password=hunter2'", "[t]", (None, None, None), "t"),
        ("class='excel-direct' filename='C:/a.xlsx' password='hunter2'", "[Orders$]", ("file", None, None), "Orders$"),
    ],
)
def test_each_side_of_a_join_has_its_own_connection(tmp_path, attributes, name, connection, parts):
    other = f"<relation connection='other' name='t' table='{name}' type='table'/>"
    connections = {"pg": made_up_tableau.POSTGRES, "other": attributes}
    source = data_source("d", join(table("orders"), other, equal("[orders].[id]", "[t].[id]")), {}, "", connections)
    content = read(Source(saved(tmp_path, {"a.tds": source})))
    first, second = (each for each in content.datasets if each.tables)
    assert (first.connection, second.connection) == (
        Connection("pg", "postgres", "db"),
        Connection("other", *connection),
    )
    assert [text for text, _ in second.tables[0]] == parts.split()
    assert "hunter2" not in repr(content) and "reader" not in repr(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_package_in_any_encoding_reads_as_its_workbook(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5000)
    with zipfile.ZipFile(tmp_path / "a.twbx", "w") as archive:
        archive.writestr("Data/other.tds", SALES)
        archive.writestr("Data/extract.hyper", "x" * 9000)
        archive.writestr("b.twb", ON_SALES.replace("\n", "\r\n").encode(encoding))
    saved(tmp_path, {"a.twb": ON_SALES})
    plain, packaged = (read(Source(str(tmp_path / each))).charts for each in ("a.twb", "a.twbx"))
    assert [(each.key, each.reads) for each in packaged] == [(each.key, each.reads) for each in plain]
    assert packaged[0].name == "Café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is no Tableau file"),
        ("a,b\n1,2", "is no Tableau file"),
        (ON_SALES[:-40], "is damaged"),
        ("PK\3\4", "no zip archive"),
        ("PK\5\6" + "\0" * 18, "holds no .twb"),
        ("<html/>", "no Tableau workbook"),
        ("<!DOCTYPE workbook [<!ENTITY a 'b'>]><workbook>&a;</workbook>", "entities"),
        ("<workbook>" + "<a>" * document.MAX_DEPTH, "over a limit"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_an_error_alone_and_closes_nothing_among_others(tmp_path, text, message):
    saved(tmp_path, {"bad.twb": text, "good.twb": ON_SALES})
    with pytest.raises(LineageError, match=message):
        read(Source(str(tmp_path / "bad.twb")))
    content = read(Source(str(tmp_path)))
    assert len(content.charts) == 2
    assert [message in each and "bad.twb" in each for each in content.unlisted] == [True]


def test_a_folder_with_nothing_of_tableau_is_an_error(tmp_path):
    with pytest.raises(LineageError, match="holds no Tableau file"):
        read(Source(saved(tmp_path, {"a.lkml": ""})))


def test_no_missing_piece_stops_a_load(tmp_path):
    chance = random.Random(1)
    text = (made_up_tableau.write(tmp_path, 2) / "workbook0.twb").read_text()
    for _ in range(60):
        root = ElementTree.fromstring(text)
        for element in chance.sample(list(root.iter()), 40):
            element.text = chance.choice([element.text, None, "[", "[]"])
            element.attrib = {key: chance.choice([value, "", "[a].[b]"]) for key, value in element.items()}
            element[:] = [each for each in element if each.tag.startswith("worksheet") or chance.random() < 0.8]
        saved(tmp_path, {"workbook0.twb": ElementTree.tostring(root, "unicode")})
        assert resolved(read(Source(str(tmp_path)))).of_type("chart")
