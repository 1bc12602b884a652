"""SQL questions of Metabase, with their tags and snippets."""

import pytest

from support.metabase import (
    IDS,
    PEOPLE,
    SECRET,
    card,
    columns,
    content_of,
    database,
    field,
    found_in,
    join,
    native,
    question,
)

STATUS, AT = IDS["orders.status"], IDS["orders.at"]


def tag(kind, name="x", **more):
    return {"name": name, "type": kind} | {key.replace("_", "-"): value for key, value in more.items()}


def snippet(number, name, content):
    return {"id": number, "name": name, "content": content}


TAGGED = [
    ("select id from orders where total > {{ x }} limit {{x}}", [tag("number")], "id total"),
    ("select id from orders where at > date {{x}}", [tag("date")], "id at"),
    ("select id from orders [[where status = {{x}} [[and total > {{y}}]]]]", [tag("text")], "id status total"),
    ("select id from orders where {{x}}", [tag("dimension", dimension=["field", {}, STATUS])], "id status"),
    ("select id from orders where {{x}}", [tag("dimension", dimension=field("orders.status"))], "id status"),
    ("select id from orders where {{x}}", [tag("dimension", field_id=STATUS)], "id status"),
    ("select id from orders o where {{x}}", [tag("dimension", field_id=STATUS, alias="o.status")], "id status"),
    ("select {{x}} as d from orders group by {{x}}", [tag("temporal-unit", field_id=AT)], "at"),
    ("select {{x}} as d from orders o", [tag("temporal-unit", field_id=AT, alias="o.at")], "at"),
    ("select name from {{x}} p", [tag("table", table_id=PEOPLE)], "people.name"),
    ("select x.name from {{x}}", [tag("table", table_id=PEOPLE, emit_alias=True)], "people.name"),
    ("select id from {{x}}", [tag("table", table_id=1, source_filters=[{"field-id": AT}])], "id at"),
    ("select id -- it's {{#9}} [[\nfrom orders /* {{x}} */", [tag("dimension", field_id=STATUS)], "id"),
    (
        "select id from orders where status like '--%{{x}}' and {{y}}",
        [tag("dimension", "y", field_id=AT)],
        "id status at",
    ),
    (
        "select array[[id, 1], [2, 3]] as a from orders where status ~ '[[:alpha:]_]' [[and at = {{x}}]]",
        [],
        "id status at",
    ),
    ("select '{{1,2},{3,4}}' as a, id from orders", [], "id"),
]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    cards = [native(number, sql, *tags) for number, (sql, tags, _) in enumerate(TAGGED, 1)]
    return found_in(tmp_path_factory.mktemp("tagged"), *cards)


@pytest.mark.parametrize(("number", "needed"), [(number, each[2]) for number, each in enumerate(TAGGED, 1)])
def test_what_sql_with_tags_needs(tagged, number, needed):
    found = tagged[f"card {number}"]
    assert (found.breaks_on, found.may_break_on, found.gaps) == (columns(needed), set(), set())


def test_a_default_that_an_optional_clause_comments_out_is_a_branch(tmp_path):
    found = found_in(tmp_path, native(1, "select id from orders where total = [[ {{x}} --]] extra\n"))["card 1"]
    assert (found.breaks_on, found.may_break_on) == (columns("id total"), columns("extra"))


def test_snippets_hold_snippets_and_tags(tmp_path):
    tags = {
        "snippet: old name": tag("snippet", "snippet: old name", snippet_id=1),
        "when": tag("dimension", "when", dimension=field("orders.at")),
    }
    query = {"query": "select id from orders where {{snippet:old name}}", "template-tags": tags}
    snippets = snippet(1, "new name", "total > 0 and {{snippet: paid}}"), snippet(2, "paid", "status = '' and {{when}}")
    found = found_in(tmp_path, card(1, {"type": "native", "native": query}), *snippets)
    assert found["card 1"].breaks_on == columns("id total status at")
    assert found.gaps == {}


@pytest.mark.parametrize(
    ("snippets", "reason"),
    [
        ([], "deleted or hidden"),
        ([snippet(1, "s0", "not {{snippet: s0}}")], "circle"),
        ([snippet(n + 1, f"s{n}", f"{{{{snippet: s{n + 1}}}}} or " * 9 + "true") for n in range(25)], "over the limit"),
    ],
)
def test_a_snippet_that_cannot_be_filled_in_is_a_gap(tmp_path, snippets, reason):
    found = found_in(tmp_path, native(1, "select id from orders where {{snippet: s0}}"), *snippets)
    assert reason in str(found["card 1"].gaps)


@pytest.mark.parametrize("tags", [7, {"x": [tag("dimension")]}, [[tag("dimension")]], [tag("dimension", name=7)]])
def test_tags_of_the_wrong_type_are_a_gap(tmp_path, tags):
    query = {"stages": [{"native": "select id from orders where {{x}}", "template-tags": tags}]}
    found = found_in(tmp_path, card(1, query))["card 1"]
    assert (found.breaks_on, found.may_break_on) == (columns("id"), {"orders.*"})


def test_sql_reads_a_card_by_its_sql_names(tmp_path):
    people = join(PEOPLE, "orders.person_id", "people.id", fields=[field("people.name")])
    inner = question(3, fields=[field("orders.total")], joins=[people])
    found = found_in(
        tmp_path,
        native(1, 'select c."P__name" as who from {{#3-orders}} c', tag("card", "#3-orders", card_id=3)),
        native(2, "with c as {{ #3 }} select sum(total) as total from c"),
        inner,
    )
    assert found["card 1"].outputs == {"who": {"people.name"}}
    assert found["card 2"].outputs == {"total": {"orders.total"}}
    assert found["card 2"].breaks_on == found["card 3"].breaks_on
    assert found.gaps == {}


def test_another_language_is_a_gap_of_its_collection(tmp_path):
    query = {"stages": [{"native": '[{"$match": {}}]', "collection": "events"}]}
    found = found_in(tmp_path, card(1, query), db=database(engine="mongo"))["card 1"]
    assert found.may_break_on == {"events.*"}
    assert "its query is in the language of mongo, not SQL" in found.gaps


@pytest.mark.parametrize(
    ("engine", "details", "expected"),
    [
        ("postgres", {"dbname": f"shop?password={SECRET}"}, ("postgres", "shop")),
        ("postgres", {"dbname": f"postgres://a:{SECRET}@h/shop"}, ("postgres", None)),
        ("postgres", None, ("postgres", None)),
        ("snowflake", {"db": "SHOP", "private-key-value": SECRET}, ("snowflake", "SHOP")),
        ("bigquery-cloud-sdk", {"project-id": None, "project-id-from-credentials": "a-b"}, ("bigquery", "a-b")),
        ("athena", {"catalog": "lake", "dbname": "sales"}, ("athena", "lake")),
        ("duckdb", {"database_file": f"md:shop?motherduck_token={SECRET}"}, ("duckdb", "shop")),
        ("h2", {"db": f"sample.db;USER=GUEST;PASSWORD={SECRET}"}, ("h2", None)),
    ],
)
def test_only_a_databases_name_is_taken(tmp_path, engine, details, expected):
    sql = native(1, "select {{x}}", tag("text", default=SECRET))
    content = content_of(tmp_path, sql, db=database(engine=engine, details=details))
    assert content.charts[0].connection[1:3] == expected
    assert SECRET not in repr(content)
