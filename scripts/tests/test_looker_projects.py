"""How the files of a LookML project come together: includes, refinements, extends, imports and models."""

import shutil

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.looker import read
from support.bi import resolved
from support.looker import TABLES, columns, content_of, needs_of, written

ORDERS = "view: orders {\n  sql_table_name: db.s.orders ;;\n  dimension: x { sql: ${TABLE}.id ;; }\n}\n"
HUB = {
    "manifest.lkml": 'project_name: "hub"\nconstant: T { value: "old_orders" export: override_optional }',
    "views/base.view.lkml": "view: base { extension: required  sql_table_name: db.s.@{T} ;; dimension: total {} }",
}
SPOKE = {
    "manifest.lkml": 'local_dependency: { project: "hub"  override_constant: T { value: "orders" } }',
    "shop.model.lkml": 'include: "//hub/views/*.view"\nview: orders { extends: [base] }\nexplore: orders {}',
}


def model(*includes, connection="warehouse"):
    return f'connection: "{connection}"\n' + "".join(f'include: "{each}"\n' for each in includes) + "explore: orders {}"


def refinement(column):
    return f"view: +orders {{ dimension: x {{ sql: ${{TABLE}}.{column} ;; }} }}"


@pytest.mark.parametrize(
    ("includes", "column"),
    [
        (["/views/*.view"], "id"),
        (["/shop/views/orders.view.lkml", "/shop/a.lkml"], "status"),
        (["/**/orders.view.lkml", "a.lkml", "b"], "note"),
        (["b.lkml", "a.lkml", "views/orders.view"], "status"),
        (["views/deep/c.lkml", "b.lkml"], "region"),
    ],
)
def test_the_refinement_included_last_wins(tmp_path, includes, column):
    files = {"views/orders.view.lkml": ORDERS, "a.lkml": refinement("status"), "b.lkml": refinement("note")}
    files["views/deep/c.lkml"] = 'include: "../*.view"\ninclude: "/b.lkml"\ninclude: "c.lkml"\n' + refinement("region")
    assert needs_of(tmp_path, files | {"shop.model.lkml": model(*includes)})["orders.x"].breaks_on == {
        f"orders.{column}"
    }


def test_extends_takes_the_last_base_and_adds_up_filters(tmp_path):
    text = """
        view: a { extension: required  derived_table: { sql: select 1 as total ;; }
          dimension: x { sql: ${TABLE}.id ;; }  dimension: status {}  dimension: region {}
          measure: n { type: count  filters: [status: "a"] } }
        view: b { sql_table_name: db.s.orders ;; extension: required  dimension: x { sql: ${TABLE}.note ;; } }
        view: c { extends: [a]  dimension: x { sql: ${EXTENDED} || ${TABLE}.total ;; } }
        view: +c { extends: [b]  measure: n { filters: [region: "b"] } }
    """
    found = needs_of(tmp_path, {"v.view.lkml": text})
    assert found["c.x"].breaks_on == columns("orders.note orders.total")
    assert found["c.n"].breaks_on == columns("orders.status orders.region")
    assert {each.name.split(".")[0] for each in found.values()} == {"c"}


@pytest.mark.parametrize("place", ["beside", "shop/imported_projects/hub", "far/away"])
def test_an_import_is_found_and_its_constants_overridden(tmp_path, place):
    hub = written(tmp_path / place, HUB)
    found = needs_of(tmp_path, SPOKE, imports=[str(hub)] if place == "far/away" else [])
    assert (found["orders.total"].breaks_on, found.gaps) == ({"orders.total"}, {})


def test_a_missing_import_is_a_gap_and_closes_nothing(tmp_path):
    content = content_of(tmp_path, SPOKE)
    assert "the imported project hub was not found" in content.unlisted[0]
    assert resolved(content, TABLES)["orders.*"].may_break_on == {"orders.*"}


def test_models_share_a_view_unless_they_see_it_differently(tmp_path):
    files = {"orders.view.lkml": ORDERS, "more.lkml": refinement("note")}
    files |= {"a.model.lkml": model("*.view"), "b.model.lkml": model("*.view")}
    files |= {"c.model.lkml": model("*.view", "more"), "d.model.lkml": model("*.view", connection="other")}
    content = content_of(tmp_path, files)
    assert [each.key for each in content.fields] == ["shop.orders.x", "shop.c::orders.x", "shop.d::orders.x"]
    assert [each.connection.name for each in content.datasets if each.tables] == ["warehouse", "warehouse", "other"]


def test_a_view_belongs_to_the_connection_of_the_model_that_explores_it(tmp_path):
    files = {"a.model.lkml": 'connection: "first"\ninclude: "*.view"', "b.model.lkml": model("*.view")}
    content = content_of(tmp_path, files | {"orders.view.lkml": ORDERS})
    assert [each.connection.name for each in content.datasets if each.tables] == ["warehouse"]


def test_views_of_one_name_that_no_model_includes_are_all_read(tmp_path):
    found = needs_of(tmp_path, {"a/v.view.lkml": ORDERS, "b/v.view.lkml": ORDERS.replace("s.orders", "s.users")})
    assert sorted(column for each in found.values() for column in each.breaks_on) == ["orders.id", "users.id"]


@pytest.mark.parametrize("fault", ["; }", "dimension: a { sql: 1 } }", 'label: "open }', "a: {" * 2000, "}}"])
def test_a_file_that_does_not_parse_is_a_gap_for_its_own_views(tmp_path, fault):
    bad = f"view: people {{\n  sql_table_name: db.s.users ;;\n  {fault}"
    content = content_of(tmp_path, {"m.model.lkml": model("*.view"), "a.view.lkml": ORDERS, "b.view.lkml": bad})
    found = resolved(content, TABLES)
    assert [each.split(":")[0] for each in content.unlisted] == ["b.view.lkml is not valid LookML"]
    assert (found["orders.x"].breaks_on, found["orders.x"].gaps) == ({"orders.id"}, set())
    assert found["people.*"].may_break_on == {"users.*"}


def test_spaces_that_looker_allows_are_read(tmp_path):
    view = ORDERS.replace("sql_table_name:", "sql_table_name :").replace(".id ;;", ".id;;;")
    content = content_of(tmp_path, {"v.view.lkml": view + "explore: orders { fields: [ALL_FIELDS*, - orders.x] }"})
    assert (content.unlisted, resolved(content, TABLES)["orders.x"].breaks_on) == ([], {"orders.id"})


def test_circles_end_as_gaps(tmp_path):
    text = """
        view: orders { dimension: a { sql: ${b} ;; }  dimension: b { sql: ${a} ;; }  dimension: c { sql: @{C} ;; } }
        view: users { extends: [users]  sql_table_name: db.s.users ;; }
        explore: orders { join: users { sql_on: ${orders.a} ;; required_joins: [users] } }
    """
    found = needs_of(tmp_path, {"m.model.lkml": text, "manifest.lkml": 'constant: C { value: "@{C}@{C}" }'})
    assert {"orders.a", "orders.b", "orders.c", "users.*"} <= found.gaps.keys()


def test_an_ending_in_capitals_is_read(tmp_path):
    assert needs_of(tmp_path, {"v.view.LKML": ORDERS})["orders.x"].breaks_on == {"orders.id"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_read_the_same_however_they_are_saved(tmp_path, encoding):
    files = {"m.model.lkml": model() + "\n" + ORDERS.replace("x {", 'x { description: "Café" ')}
    plain = content_of(tmp_path, files)
    (tmp_path / "shop/m.model.lkml").write_bytes(files["m.model.lkml"].replace("\n", "\r\n").encode(encoding))
    assert read(Source(str(tmp_path / "shop"))) == plain


def test_a_project_is_read_from_a_zip_or_from_a_folder_above_it(tmp_path):
    written(tmp_path / "repo/looker", {"models/m.model.lkml": model("/views/*"), "views/orders.view.lkml": ORDERS})
    for location in (tmp_path / "repo", shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "repo")):
        found = resolved(read(Source(str(location))), TABLES)
        assert (found["orders.x"].breaks_on, found.gaps) == ({"orders.id"}, {})


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("https://looker.example.com", "not from an address"),
        ("{}/absent", "does not exist"),
        ("{}/other", "holds no LookML"),
        ("{}/other/notes.txt", "holds no LookML"),
        ("{}/broken", "v.view.lkml is not valid LookML"),
    ],
)
def test_what_is_no_project_is_refused(tmp_path, location, message):
    written(tmp_path, {"other/notes.txt": "hello", "broken/v.view.lkml": "<html>"})
    with pytest.raises(LineageError, match=message):
        read(Source(location.format(tmp_path)))
