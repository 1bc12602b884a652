"""A branch may spread a tag through what it does not edit: seeds, exposures, metrics and other projects."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")

TAGS = "asset,column,tag,clears\nstg_*,*fax*,pii,\nkept,fax*,,pii\nplanned,ssn,pii,\nraw.vault,code,pii,\n"
LINKS = "upstream,downstream,columns\nraw.people,filled,\n"


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def shop(is_branch):
    def added(text):
        return text if is_branch else ""

    p = Sketch(generated_at=hours_ago(1 if is_branch else 3))
    p.table("people", "id email")["columns"] = {"email": {"tags": ["pii"]}}
    p.table("plain", "id line email")
    p.table("vault", "id code")
    p.select("stg_lines", f"select id{added(', line as fax, line as fax2')} from {{plain}}")
    p.select("lines", "select * from {stg_lines}")
    p.select("kept", "select * from {stg_lines}")

    p.select("inlined", f"select id{added(', email')} from {{people}}", materialized="ephemeral")
    p.select("shared", "select * from {inlined}")
    p.dashboard("listing", "shared", "plain")["meta"] = {"columns": ["shared.id", "email"]}

    p.select("filled", f"select id{added(', line')} from {{plain}}")

    p.select("staff", "select id, email from {people}")
    elements = {
        "entities": [{"name": "id"}],
        "measures": [{"name": "heads", "expr": "email" if is_branch else "id"}],
    }
    p.resource("semantic_models", "semantic_model", "crew", ["staff"], **elements)
    p.resource("metrics", "metric", "heads", ["crew"], type_params={"measure": {"name": "heads"}})
    p.resource("metrics", "metric", "doubled", ["heads"], type_params={"expr": "2 * heads"})
    p.dashboard("headcount", "doubled")
    measures = [{"name": "size", "expr": "length(line)", "config": {"meta": {"pii": True}}}]
    p.resource("semantic_models", "semantic_model", "calls", ["plain"], measures=measures)

    p.table("swapped", "id code")
    if is_branch:
        p.node("swapped").update(identifier="vault", relation_name=p.node("vault")["relation_name"])
    p.select("codes", "select code from {swapped}")
    p.table("members", "id email")["columns"] = {"email": {"tags": ["pii"]}}
    p.select("members", "select id, 'hidden' as email from {members}")["alias"] = "masked_members"
    p.node("members")["relation_name"] = '"db"."s"."masked_members"'
    p.dashboard("roster", "members")["meta"] = {"columns": ["members.id", *["members.email"] * is_branch]}
    if is_branch:
        p.select("stg_new", "select line as home_fax from {plain}")
        p.select("planned", "select line as ssn from {plain}")
        p.select("after_new", "select home_fax from {stg_new}")
        p.select("after_planned", "select ssn from {planned}")
        p.select("after_filled", "select line from {filled}")
        p.resource("metrics", "metric", "size", ["calls"], type_params={"measure": {"name": "size"}})
        p.table("leads")["columns"] = {"mail": {"name": "mail", "tags": ["pii"]}}
        p.select("all_leads", "select * from {leads}")
        p.select("lead_mails", "select mail from {all_leads}")
        p.select("by_name", "select code from db.s.vault")
    return p


def other_project():
    p = Sketch("other", generated_at=hours_ago(2), schema="o")
    p.table("shared", "id", schema="s")
    p.select("first", "select * from {shared}")
    p.select("second", "select * from {first}")
    p.select("third", "select * from {second}")
    return p


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indirect")
    (folder / "tags.csv").write_text(TAGS)
    (folder / "links.csv").write_text(LINKS)
    other_project().saved(folder / "other")
    shop(False).saved(folder / "production")
    shop(True).saved(folder / "branch")
    return folder


@pytest.fixture(scope="module")
def graph(new_warehouse, folders):
    warehouse = new_warehouse()
    warehouse.run("refresh", folders / "production", folders / "other", "--seeds", folders)
    return warehouse


def new_tags(warehouse, folders, *options):
    report = json.loads(warehouse.run("diff", folders / "branch", "--no-bind", "--format", "json", *options).out)
    return {each["name"]: each["is_certain"] for each in report["new_tags"]}


@pytest.mark.parametrize("has_base", [False, True])
def test_every_new_holder_is_listed(graph, folders, has_base):
    by_the_seed = ["lines", "after_new", "after_planned", "by_name"]  # `kept` clears it
    by_the_new_email = ["inlined", "shared", "listing"]
    by_the_measure = ["crew", "heads", "doubled", "headcount"]
    certain = [*by_the_seed, *by_the_new_email, *by_the_measure, "all_leads", "lead_mails"]
    # The `members` of `roster` is the model, which hides the addresses, and not the source.
    guessed = ["first", "second", "third", "after_filled", "size", "raw.swapped", "codes"]
    found = new_tags(graph, folders, *(("--base", folders / "production") if has_base else ()))
    assert found == dict.fromkeys(certain, True) | dict.fromkeys(guessed, False)


def test_what_the_base_has_too_is_not_new(graph, folders):
    assert new_tags(graph, folders, "--base", folders / "branch") == {}
