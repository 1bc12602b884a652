"""`lineage diff` says where a branch takes a tag. Loading the branch, so that the warehouse walks it, is the judge."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")


def shop(number=1, *edits):
    p = Sketch(generated_at=(datetime.now(UTC) - timedelta(hours=5 - number)).isoformat())
    p.table("people", "id email phone city")["columns"] = {
        "email": {"tags": ["PII"]},
        "phone": {"meta": {"pii": "untagged" not in edits}},
        "city": {"tags": ["geo"] if "declared" in edits else []},
    }
    p.select("stg", f"select id, email as {'mail' if 'renamed' in edits else 'email'}, phone, city from {{people}}")
    address = "mail" if "renamed" in edits else "coalesce(email, phone)" if "mixed" in edits else "email"
    p.select("contacts", f"select id, lower({address}) as address from {{stg}}")
    p.select("mart", f"select id, city{', phone' if 'added' in edits else ''} from {{stg}}")
    p.select("wide", "select * from {mart}")
    p.dashboard("board", "wide")
    p.dashboard("tally", "wide")["meta"] = {"columns": ["id"]}
    p.select("chosen", f"select id from {{stg}}{' where phone > 0' if 'filtered' in edits else ''}")
    hashed = p.select("hashed", "select md5(address) as token from {contacts}")
    hashed["columns"] = {} if "uncleared" in edits else {"token": {"meta": {"lineage_clears": "pii"}}}
    p.select("tokens", "select token from {hashed}")
    p.dashboard("sync", "contacts")["meta"] = {"columns": ["id", "address"] if "listed" in edits else ["id"]}
    if "new" in edits:
        p.select("export", "select address, 1 as one from {contacts}")
        p.select("scored", "select 1", refs=["export"])["language"] = "python"
        p.uncompile("scored")
        p.select("inspects", "select id from {chosen}", refs=["export"])
        p.select("below", "select id from {inspects}")
    return p


@pytest.fixture(scope="module")
def graph(new_warehouse, tmp_path_factory):
    warehouse = new_warehouse()
    warehouse.run("refresh", shop().saved(tmp_path_factory.mktemp("production")))
    return warehouse


def new_tags(graph, folder, *options):
    report = json.loads(graph.run("diff", folder, "--no-bind", "--format", "json", *options).out)
    return {(each["name"], each["tag"], each["is_certain"], *each["columns"]) for each in report["new_tags"]}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("nothing", set()),
        ("renamed", set()),
        ("filtered", set()),
        ("added", {("mart", "pii", True, "phone"), ("wide", "pii", True, "phone"), ("board", "pii", False)}),
        ("uncleared", {("hashed", "pii", True, "token"), ("tokens", "pii", True, "token")}),
        ("mixed", {("contacts", "pii", True, "address")}),
        ("listed", {("sync", "pii", True)}),
        ("new", {("export", "pii", True, "address"), ("scored", "pii", False), ("inspects", "pii", False)}),
        ("declared", {*((name, "geo", True, "city") for name in ("stg", "mart", "wide")), ("board", "geo", False)}),
    ],
)
def test_an_edit(graph, tmp_path, edit, expected):
    assert new_tags(graph, shop(2, edit).saved(tmp_path)) == expected


def test_taking_the_tag_away_does_not_hide_where_the_branch_copies_its_column(graph, tmp_path):
    assert ("mart", "pii", True, "phone") in new_tags(graph, shop(2, "added", "untagged").saved(tmp_path))


def test_what_the_base_already_does_is_not_the_branchs(graph, tmp_path):
    base, branch = shop(2, "added", "declared"), shop(3, "added", "declared", "listed")
    found = new_tags(graph, branch.saved(tmp_path / "branch"), "--base", base.saved(tmp_path / "base"))
    assert found == {("sync", "pii", True)}


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("--fail-on breaks", 0, "pii reaches mart (model) in phone, from raw.people.phone"),
        ("--fail-on tag:PII", 1, "Gate failed: pii reaches mart, wide; pii may reach board."),
        ("--fail-on tag --accept mart --accept wide", 1, "Gate failed: pii may reach board."),
        ("--fail-on tag --accept mart --accept wide --accept board", 0, "Accepted: board, mart, wide."),
        ("--fail-on tag:pi", 2, "names the tag pi, but no column has it. Nearest: pii."),
    ],
)
def test_the_gate(graph, tmp_path, options, code, words):
    outcome = graph.lineage("diff", shop(2, "added").saved(tmp_path), "--no-bind", *options.split())
    assert outcome.code == code
    assert words in outcome.out + outcome.err


def test_a_what_if_cannot_judge_tags(graph):
    outcome = graph.lineage("impact", "mart", "--fail-on", "tag:pii")
    assert (outcome.code, "only `lineage diff` sees" in outcome.err) == (2, True)


def test_the_warehouse_agrees_once_the_branch_is_loaded(warehouse, tmp_path):
    namespace = "--namespace", "eu"

    def holders():
        query = "select node_id, tag, origin_node_id, evidence != 'inferred' from {g}.lineage_tags"
        return set(warehouse.rows(query + " where node_type != 'column' and hops > 0"))

    warehouse.run("refresh", shop().saved(tmp_path / "production"), *namespace)
    before, branch = holders(), shop(2, "added", "uncleared", "listed", "new", "declared").saved(tmp_path / "branch")
    report = json.loads(warehouse.run("diff", branch, "--no-bind", "--format", "json", *namespace).out)
    warehouse.run("refresh", branch, *namespace)
    gained = {(node_id, tag, is_certain) for node_id, tag, _, is_certain in holders() - before}
    assert len(gained) > 10
    assert {(each["node_id"], each["tag"], each["is_certain"]) for each in report["new_tags"]} == gained


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("email, city as town, id, 0 as rank", set()),
        ("email, id, 0 as rank", set()),
        # It cannot be built. But if it were repaired, the column that it still finds would bring the tag.
        ("email, city as town, id, length(email) as rank", {("places", "pii", True, "rank")}),
    ],
)
def test_a_reader_that_the_branch_breaks_gets_no_tag_from_the_name_that_it_misses(warehouse, tmp_path, items, expected):
    def edition(items):
        p = Sketch()
        p.table("people", "id email city")["columns"] = {"email": {"tags": ["pii"]}}
        p.select("stg", f"select {items} from {{people}}")
        p.select("places", "select city, rank from {stg}")
        p.dashboard("map", "places")["meta"] = {"columns": ["city"]}
        return p

    warehouse.run("refresh", edition("email, city, id, 0 as rank").saved(tmp_path / "production"))
    assert new_tags(warehouse, edition(items).saved(tmp_path / "branch")) == expected
