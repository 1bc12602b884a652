"""Tags follow values, descriptions follow copies, and `lineage tags` says where they end up."""

import json

import pytest

from harness.editions import day
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")

SEED = """Table,Column,Tag,Clears
card*,*_number,PCI,
visits.address,,"pii, Classification : Secret",
masked,number,pci,yes
cards,numbr,pci,
nowhere,,pci,
"""


def shop():
    p = Sketch(generated_at=day(1))
    p.table("people", "id email salary home")["columns"] = {
        "Email": {"tags": ["PII"], "description": "Where to write."},
        "id": {"description": "The person.", "meta": {"pii": False}},
        "salary": {"config": {"meta": {"Classification": "Secret", "api_key": "never stored"}}},
        "home.street": {"meta": {"sensitive": True}},
    }
    p.select(
        "stg", "select id, email as address, lower(email) as lowered, salary, home from {people}", tags=["Nightly"]
    )
    p.select("inlined", "select address from {stg}", materialized="ephemeral")
    p.select("contacts", "select address as contact from {inlined}")["description"] = "Whom we may write to."
    p.select("filtered", "select id from {stg} where address like '%.org' and salary > 0")
    p.select("hashed", "select md5(address) as token, address, sum(salary) as total from {stg} group by all")
    p.node("hashed")["columns"] = {
        "token": {"meta": {"lineage_clears": ["PII"]}},
        "total": {"meta": {"lineage_clears": "classification"}},
        "address": {"description": "As it was typed."},
    }
    p.select("tokens", "select token, total from {hashed}")
    p.select("rejoined", "select token || address as both_ways, address from {hashed}")
    p.select("counted", "select count(address) as n from {stg}", meta={"lineage_clears": True})
    p.resource("nodes", "test", "checked", ["stg"], compiled_code="select address from db.s.stg", tags=["slow"])
    p.resource("nodes", "test", "unread_check", ["stg"])

    p.table("leads", "mail phone fax")["columns"] = {
        "mail": {"description": "Where to write."},
        "phone": {"description": "Where to call."},
    }
    branches = "select address as same, address as mixed, address as half from {stg}"
    p.select("stacked", branches + " union all select mail, phone, fax from {leads}")

    p.select("scored", "select 1", catalog="score bucket", refs=["contacts"])["language"] = "python"
    p.uncompile("scored")
    p.node("scored")["columns"] = {"bucket": {"meta": {"lineage_clears": "pii"}}}
    p.select("ranked", "select score, bucket from {scored}")
    p.select("late", "select score || both_ways as mixed from {scored}, {rejoined}")

    p.dashboard("board", "contacts", owner="ann")
    p.dashboard("sync", "stg", owner="bo").update(type="application", meta={"columns": ["lowered"]})
    p.dashboard("tally", "stg")["meta"] = {"columns": ["id"]}
    elements = {
        "entities": [{"name": "id"}],
        "dimensions": [{"name": "address"}, {"name": "dwelling", "expr": "home", "config": {"meta": {"phi": True}}}],
        "measures": [{"name": "pay", "expr": "salary"}],
    }
    p.resource("semantic_models", "semantic_model", "staff", ["stg"], **elements)
    p.resource("metrics", "metric", "payroll", ["staff"], type_params={"measure": {"name": "pay"}})
    p.resource("saved_queries", "saved_query", "export", ["payroll"])["query_params"] = {
        "group_by": ["Dimension('id__address')"]
    }
    p.dashboard("wages", "payroll")

    p.table("notes", "a b")["meta"] = {"contains_pii": True}
    p.select("from_notes", "select a from {notes}")
    p.table("forms", "a b").update(meta={"contains_pii": True}, columns={"b": {"meta": {"contains_pii": "yes"}}})
    p.select("from_forms", "select a from {forms}")

    p.table("cards", "id card_number")
    p.select("masked", "select right(card_number, 4) as number, card_number as whole from {cards}")
    p.select("outside", "select address as seen from db.other.visits")
    p.select("ping", "select a, email from {people}, db.s.pong", catalog="a email")
    p.select("pong", "select email || a as a from {ping}", catalog="a")
    p.table("diary", "entry")["columns"] = {"entry": {"tags": "private"}}
    p.select("inspecting", "select 1 as n", refs=["diary"])
    p.select("hooked", "select 1 as n", refs=["diary"], **{"post-hook": [{"sql": "{{ fill(this) }}"}]})
    return p


@pytest.fixture(scope="module")
def built(new_warehouse, tmp_path_factory):
    warehouse, folder = new_warehouse(), tmp_path_factory.mktemp("tags")
    (folder / "tags.csv").write_text(SEED)
    (folder / "systems.csv").write_text("system,mapped,may_read\nMailer,no,contacts\n")
    warehouse.run("refresh", shop().saved(folder / "target"), "--seeds", folder, "--jobs", 1)
    return warehouse


def short(node_id):
    return node_id.removeprefix("db.s.").replace(".shop.", ":")


@pytest.fixture(scope="module")
def tagged(built):
    """By tag and origin, each node's hops and whether it is certain."""
    found = {}
    query = "select tag, origin_node_id, node_id, hops, evidence from {g}.lineage_tags"
    for tag, origin, node_id, hops, evidence in built.rows(query):
        nodes = found.setdefault((tag, short(origin)), {})
        assert short(node_id) not in nodes
        nodes[short(node_id)] = hops, evidence != "inferred"
    return found


def test_a_tag_follows_values_and_no_filter(tagged):
    certain = {name: hops for name, (hops, is_certain) in tagged["pii", "people.email"].items() if is_certain}
    columns = {
        "people.email": 0,
        "stg.address": 1,
        "stg.lowered": 1,
        "model:inlined.address": 2,
        "contacts.contact": 3,
        "hashed.address": 2,
        "rejoined.address": 3,
        "rejoined.both_ways": 3,  # by way of the address, although the token clears it
        "late.mixed": 4,
        "stacked.same": 2,
        "stacked.mixed": 2,
        "stacked.half": 2,
        "ping.email": 1,
        "pong.a": 2,
        "ping.a": 3,
    }
    tables = {name.rpartition(".")[0]: hops for name, hops in sorted(columns.items(), key=lambda pair: -pair[1])}
    assert certain == columns | tables | {"exposure:sync": 2, "semantic_model:staff": 2}


def test_a_reader_whose_columns_are_unknown_may_carry_it(tagged):
    assert {name: hops for name, (hops, is_certain) in tagged["pii", "people.email"].items() if not is_certain} == {
        "exposure:board": 4,
        "scored": 4,
        "scored.score": 4,
        "ranked": 5,
        "ranked.score": 5,
        "saved_query:export": 2,
    }


def test_a_meta_value_reaches_metrics_and_their_dashboards(tagged):
    assert set(tagged["classification:secret", "people.salary"]) == {
        *("people", "people.salary", "stg", "stg.salary"),
        *("semantic_model:staff", "metric:payroll", "saved_query:export", "exposure:wages"),
    }
    assert tagged["classification:secret", "people.salary"]["exposure:wages"] == (3, True)


def test_only_what_is_declared_is_an_origin(tagged, built):
    assert set(tagged) == {
        ("pii", "people.email"),
        ("classification:secret", "people.salary"),
        ("sensitive", "people.home"),  # from a field of it
        ("phi", "stg.home"),  # from the dimension that names it
        ("nightly", "stg"),
        ("private", "diary.entry"),
        ("contains_pii", "notes"),
        ("contains_pii", "forms"),
        ("contains_pii", "forms.b"),
        ("pci", "cards.card_number"),
        ("pci", "cards.numbr"),
        ("pii", "db.other.visits.address"),
        ("classification:secret", "db.other.visits.address"),
    }
    assert built.rows("select body from {g}.lineage_raw_annotations where body like '%never%'") == []


def test_a_whole_tables_tag_travels_only_from_meta_and_where_no_column_has_it(tagged):
    assert tagged["nightly", "stg"] == {"stg": (0, True)}
    assert tagged["contains_pii", "forms"] == {"forms": (0, True)}
    assert tagged["contains_pii", "notes"] == {
        "notes": (0, True),
        "notes.a": (0, False),
        "notes.b": (0, False),
        "from_notes": (1, False),
        "from_notes.a": (1, False),
    }


def test_the_seed_tags_and_clears_columns_in_dbt_and_outside_it(tagged, built):
    assert set(tagged["pci", "cards.card_number"]) == {"cards", "cards.card_number", "masked", "masked.whole"}
    assert tagged["pii", "db.other.visits.address"]["outside.seen"] == (1, True)
    unmatched = built.rows("select name from {g}.lineage_coverage where gap = 'unmatched_name'")
    assert sorted(unmatched) == [("cards.numbr",), ("nowhere",)]


def test_a_plain_copy_inherits_the_nearest_description(built):
    query = "select node_id, description, origin_node_id from {g}.lineage_descriptions where is_inherited"
    inherited = {short(node): (text, short(origin)) for node, text, origin in built.rows(query)}
    email, person = ("Where to write.", "people.email"), ("The person.", "people.id")
    assert inherited == {
        "stg.id": person,
        "filtered.id": person,
        "stg.address": email,
        "model:inlined.address": email,
        "contacts.contact": email,
        "ping.email": email,
        "rejoined.address": ("As it was typed.", "hashed.address"),
        "stacked.same": ("Where to write.", "leads.mail"),
    }
    query = "select node_id, description from {g}.lineage_descriptions where not is_inherited and node_id like '%cont%'"
    assert built.rows(query) == [("db.s.contacts", "Whom we may write to.")]


def ask(warehouse, *question):
    return json.loads(warehouse.run("tags", *question, "--format", "json").out)


def test_the_answer_has_ends_with_their_owners_and_what_is_certain_first(built):
    answer = ask(built, "people.EMAIL")
    assert [(each["name"], each["type"], each["owner"], each["is_certain"]) for each in answer["ends"]] == [
        ("sync", "application", "bo", True),
        ("staff", "semantic_model", None, True),
        ("board", "dashboard", "ann", False),
        ("export", "saved_query", None, False),
    ]
    tables = {each["name"]: each for each in answer["tables"]}
    assert (tables["stg"]["columns"], tables["ranked"]["may_columns"]) == (["address", "lowered"], ["score"])
    assert tables["ranked"]["origins"] == [{"name": "raw.people.email", "tag": "pii", "is_certain": False}]
    assert [each["name"] for each in answer["cleared"]] == ["counted", "hashed.token", "scored.bucket"]
    spots = {(each["gap"], each["name"]) for each in answer["blind_spots"]}
    assert spots >= {("unmapped_system", "Mailer"), ("python", "scored"), ("unmatched_name", "cards.numbr")}
    text = built.run("tags", "email").out
    titles = ["Ends that have it:", "Ends that may have it:", "Tables that have it:", "Tables that may have it:"]
    assert [line for line in text.splitlines() if line.endswith(":")] == [*titles, "Cleared by:", "Blind spots:"]
    assert "  sync   application     bo        via stg.lowered\n" in text


@pytest.mark.parametrize(
    ("question", "origins"),
    [
        ("PII", ["db.other.visits.address", "raw.people.email"]),
        ("classification", ["db.other.visits.address", "raw.people.salary"]),
        ("contacts.contact", ["raw.people.email"]),
        ("wages", ["raw.people.salary"]),
        ("nightly", ["stg"]),
        ("filtered", []),
    ],
)
def test_a_question_names_a_tag_or_what_has_one(built, question, origins):
    answer = ask(built, question)
    assert [each["name"] for each in answer["origins"]] == origins
    assert bool(answer["notes"]) == (question in ("contacts.contact", "wages", "filtered"))
    assert built.run("tags", question).out.strip()


def test_the_summary_counts_each_tag(built):
    answer = ask(built)
    tags = {each.pop("tag"): each for each in answer["tags"]}
    assert tags["contains_pii"] == {"travels": True, "origins": 3} | {
        "columns": 1,
        "tables": 2,
        "ends": 0,
        "may_columns": 3,
        "may_tables": 1,
        "may_ends": 0,
    }
    assert (next(iter(tags)), list(tags)[-1], tags["nightly"]["travels"]) == ("pii", "nightly", False)
    assert ask(built, "--limit", 2)["totals"] == {"tags": len(tags)}
    assert "more; --limit" in built.run("tags", "pii", "--limit", 1).out


@pytest.mark.parametrize(("name", "nearest"), [("piii", "pii"), ("people.emial", "raw.people.email"), ("x'--", "")])
def test_an_unknown_name_offers_the_nearest(built, name, nearest):
    outcome = built.lineage("tags", name)
    assert (outcome.code, f"Nearest: {nearest}" in outcome.err) == (2, True), outcome.err


def test_a_table_that_a_model_only_inspects_gives_no_tag_to_its_columns(tagged):
    assert tagged["private", "diary.entry"] == {
        **dict.fromkeys(["diary", "diary.entry"], (0, True)),
        **dict.fromkeys(["inspecting", "hooked", "hooked.n"], (1, False)),
    }
