"""Superset's exports. bi/judge checks each type of chart against a real Superset, so here are the other cases."""

import json
import shutil

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.superset import read
from lineage_graph.feeds.bi.tools.superset.connections import connection_of
from lineage_graph.package import PACKAGE_DIR
from support.bi import resolved
from support.made_up_superset import chart, dashboard, database, dataset, total, uuid_of, write, write_assets

COLUMNS = ["id", "total", "tax", "status", "region", "placed_at", "paid_at"]
TABLES = {"db.s.orders": " ".join(COLUMNS)}
ORDERS = dataset(
    "orders",
    COLUMNS,
    calculated={"gross": "total + tax"},
    metrics={"revenue": "sum(total)", "twice": "2 * {{ metric('revenue') }}", "endless": "{{ metric('endless') }}"},
    main_dttm_col="placed_at",
    currency_code_column="region",
)
AUTO = {"symbol": "AUTO"}
PIE = chart("Pie", "orders", "pie", groupby=["status"], metric="count")


def found_in(folder, *assets):
    return resolved(read(Source(str(write_assets(folder, [database(), ORDERS, *assets])))), TABLES)


def names(columns):
    return " ".join(sorted(each.removeprefix("orders.") for each in columns))


def simple(subject, operator="==", comparator="x"):
    return {
        "expressionType": "SIMPLE",
        "clause": "WHERE",
        "subject": subject,
        "operator": operator,
        "comparator": comparator,
    }


def where(text):
    return {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": text}


@pytest.mark.parametrize(
    ("kind", "params", "breaks", "may_break"),
    [
        ("table", {"query_mode": "aggregate", "groupby": ["gross"], "all_columns": ["id"]}, "tax total", ""),
        ("table", {"all_columns": ["id"], "metrics": ["revenue"], "order_by_cols": ['["tax", true]']}, "id tax", ""),
        ("table", {"metrics": ["count"], "include_time": True, "granularity_sqla": "paid_at"}, "paid_at", ""),
        ("pie", {"metric": "twice", "x_axis": "id", "timeseries_limit_metric": total("tax")}, "total", ""),
        ("pie", {"metric": "count", "adhoc_filters": [simple("paid_at", "TEMPORAL_RANGE", "No filter")]}, "", ""),
        ("pie", {"metric": "count", "adhoc_filters": [simple("paid_at", "TEMPORAL_RANGE", "Last day")]}, "paid_at", ""),
        ("pie", {"metric": "count", "granularity_sqla": "id", "since": "7 days ago"}, "placed_at", ""),
        ("pie", {"metric": "count", "adhoc_filters": [simple("gone"), simple("revenue")]}, "total", ""),
        ("pie", {"metric": "count", "where": "id > 0", "filters": [{"col": "tax", "op": "in"}]}, "id tax", ""),
        ("pie", {"metric": "count", "extra_form_data": {"filters": [{"col": "tax", "op": "IN"}]}}, "", "tax"),
        ("pie", {"metric": "count", "adhoc_filters": [where("id {% if x %} + tax {% endif %} > 0")]}, "id", "tax"),
        ("pie", {"metric": "count", "x_axis_title": "status", "subheader": "total"}, "", ""),
        ("mixed_timeseries", {"x_axis": "id", "metrics": ["count"], "metrics_b": [total("tax")]}, "id tax", ""),
        ("pie", {"metric": "count", "matrixify_enable": True, "matrixify_rows": [total("tax")]}, "", "tax"),
        ("pie", {"metric": "count", "matrixify_enable": False, "matrixify_rows": [total("tax")]}, "", ""),
        ("pivot_table_v2", {"metrics": ["count"], "groupbyRows": ["id"], "currency_format": AUTO}, "id region", ""),
        ("pivot_table_v2", {"metrics": ["count"], "currency_format": AUTO}, "", "region"),
        ("pie", {"metric": "count", "currency_format": AUTO}, "", "region"),
        ("pie", {"metric": "count", "currency_format": {"symbol": "USD"}}, "", ""),
        ("table", {"metrics": ["count"], "column_config": {"count": {"currencyFormat": AUTO}}}, "", "region"),
        ("line", {"metrics": ["count"], "groupby": ["region"]}, "placed_at region", ""),
        ("deck_hex", {"spatial": {"type": "geohash", "geohashCol": "region", "lonCol": "id"}}, "region", ""),
        ("cartodiagram", {"geom_column": "region", "selected_chart": json.dumps(PIE)}, "region status", ""),
    ],
)
def test_what_a_chart_needs(tmp_path, kind, params, breaks, may_break):
    needs = found_in(tmp_path, chart("Chart", "orders", kind, **params))["Chart"]
    assert (names(needs.breaks_on), names(needs.may_break_on), needs.gaps) == (breaks, may_break, set())


@pytest.mark.parametrize(
    "asset",
    [
        chart("Chart", "orders", "own_plugin", groupby=["status"]),
        chart("Chart", "orders", "pie"),
        chart("Chart", "orders", "pie", metric="deleted"),
        chart("Chart", "orders", "pie", metric="endless"),
        chart("Chart", "orders", "pie", metric={"expressionType": "NEW"}),
        chart("Chart", "orders", "pie", metric="count", adhoc_filters=[7]),
        chart("Chart", "orders", "pie", metric="count", ring=total("tax")),
        chart("Chart", "orders", "pie", metric="count", ring_columns=["tax"]),
        chart("Chart", "orders", "pie", metric="count", annotation_layers=[{"sourceType": "line", "value": 99}]),
        chart("Chart", "orders", "pie") | {"params": "{broken"},
        chart("Chart", "orders", "pie", metric="count", adhoc_filters=[simple(["tax"])]),
        chart("Chart", "orders", "deck_path", line_column="id", tooltip_contents=[["tax"]]),
        chart("Chart", "orders", "deck_polygon", line_column="id", point_radius_fixed=[{"value": "revenue"}]),
    ],
)
def test_what_is_not_known_may_break_on_any_column_and_spoils_no_other_chart(tmp_path, asset):
    found = found_in(tmp_path, asset, PIE)
    assert "orders.*" in found["Chart"].may_break_on
    assert (names(found["Pie"].breaks_on), found["Pie"].may_break_on) == ("status", set())


@pytest.mark.parametrize(
    "odd",
    [
        {"main_dttm_col": {"name": "placed_at"}},
        {"columns": [{"column_name": "status", "expression": ["tax"]}]},
        {"metrics": [{"metric_name": "count", "expression": each} for each in ("count(id)", "count(tax)")]},
    ],
)
def test_a_dataset_with_a_value_of_the_wrong_type_puts_its_charts_in_doubt(tmp_path, odd):
    found = resolved(read(Source(str(write_assets(tmp_path, [database(), ORDERS | odd, PIE])))), TABLES)
    assert "orders.*" in found["Pie"].may_break_on and found["Pie"].gaps


@pytest.mark.parametrize(
    ("text", "is_table"),
    [
        ("sql: [select 1]\n", False),
        ("sql: select 1\nx: [\n", False),
        ("sql:\n  select 1\nx: [\n", False),
        ("sql: null\nx: [\n", True),
    ],
)
def test_a_virtual_dataset_that_cannot_be_read_is_not_taken_for_the_table_of_its_name(tmp_path, text, is_table):
    file = write_assets(tmp_path, [database(), ORDERS, PIE]) / "datasets/orders_1.yaml"
    file.write_text(file.read_text() + text)
    found = resolved(read(Source(str(tmp_path))), TABLES)
    assert bool(found["Pie"].tables) == is_table
    assert any(each.uses.blind_spots for _, each in found.outcome.nodes.values()) != is_table


def test_a_box_of_the_wrong_type_is_a_gap_of_its_dashboard(tmp_path):
    board = dashboard("Sales", ["Pie"], chart_uuids=7)
    board["position"]["CHART-2"] = ["CHART"]
    needs = found_in(tmp_path, PIE, board)["Sales"]
    assert names(needs.breaks_on) == "status" and "CHART-2" in min(needs.gaps)


def test_a_saved_context_adds_doubts_to_a_known_type_and_facts_to_another(tmp_path):
    context = {"query_context": json.dumps({"queries": [{"columns": ["status", "region"]}]})}
    found = found_in(tmp_path, PIE | context, chart("Own", "orders", "own_plugin", colour="red") | context)
    assert (names(found["Pie"].breaks_on), names(found["Pie"].may_break_on)) == ("status", "region")
    assert names(found["Own"].breaks_on) == "region status" and found["Own"].gaps


def test_layers_and_datasets_that_hold_each_other_end(tmp_path):
    found = found_in(
        tmp_path,
        chart("First", "orders", "deck_multi", deck_slices=[1, 2, 3]),
        chart("Second", "orders", "deck_multi", deck_slices=[1]),
        PIE,
        dataset("circle", ["id"], sql="select id from {{ dataset(2) }}"),
    )
    assert "orders.status" in found["First"].breaks_on
    assert found.gaps


def test_a_virtual_dataset_needs_what_its_sql_needs_and_dataset_selects_every_column(tmp_path):
    branching = "select id from orders where {% if x %} tax {% else %} total {% endif %} > 0"
    found = found_in(
        tmp_path,
        dataset("branching", ["id"], sql=branching),
        dataset("all", ["id"], sql="select dataset_1.id from {{ dataset(1) }}"),
        *(chart(f"On {name}", name, "pie", metric="count") for name in ("branching", "all")),
    )
    assert (names(found["On branching"].breaks_on), names(found["On branching"].may_break_on)) == ("id", "tax total")
    assert names(found["On all"].breaks_on) == " ".join(sorted(COLUMNS))


def select(column, **more):
    return {
        "filterType": "filter_select",
        "targets": [{"datasetUuid": uuid_of("list"), "column": {"name": column}}],
    } | more


SET = {"defaultDataMask": {"extraFormData": {"filters": [{"col": "region", "op": "IN", "val": ["x"]}]}}}


@pytest.mark.parametrize(
    ("control", "breaks", "may_break"),
    [
        (select("region"), "status", "region"),
        (select("region", **SET), "region status", ""),
        (select("region", **SET, scope={"rootPath": ["ROOT_ID"], "excluded": [1]}), "status", ""),
        ({"filterType": "filter_time"}, "status", "paid_at"),
        ({"filterType": "own_filter"}, "status", "*"),
        ({"type": "DIVIDER"}, "status", ""),
    ],
)
def test_a_filter_counts_for_its_dashboard_and_not_for_the_chart(tmp_path, control, breaks, may_break):
    pie = PIE | {"params": PIE["params"] | {"adhoc_filters": [simple("paid_at", "TEMPORAL_RANGE", "No filter")]}}
    values = dataset("list", ["region"], sql="select 'north' as region")
    found = found_in(tmp_path, values, pie, dashboard("Sales", ["Pie"], [control]))
    assert (names(found["Sales"].breaks_on), names(found["Sales"].may_break_on)) == (breaks, may_break)
    assert names(found["Pie"].breaks_on | found["Pie"].may_break_on) == "status"


@pytest.mark.parametrize(
    ("uri", "place"),
    [
        ("postgresql+psycopg2://me:se/cr?et@host:5432/shop?sslmode=require", ("postgres", "shop", "public")),
        ("postgresql://me:se@cr/et@host/shop", ("postgres", None, "public")),
        ("postgresql://host/shop?password=se@cret&options=-csearch_path%3Dmarts", ("postgres", "shop", "marts")),
        ("snowflake://me:secret@account/SHOP/MARTS?role=r", ("snowflake", "SHOP", "MARTS")),
        ("duckdb:////data/shop.duckdb?access_mode=read_only", ("duckdb", "shop", "main")),
        ("duckdb:///md:shop?motherduck_token=secret", ("duckdb", "shop", "main")),
        ("bigquery://project/marts", ("bigquery", "project", "marts")),
        ("mysql://me:secret@host/shop", ("mysql", None, "shop")),
        ("databricks://token:secret@host?catalog=shop&schema=marts", ("databricks", "shop", "marts")),
        ("db2://host/shop;PWD=secret", ("db2", None, None)),
        ("__FILLED_IN_LATER__", (None, None, None)),
    ],
)
def test_a_uri_gives_the_place_and_no_login(uri, place):
    assert connection_of("Shop", uri)[1:] == place


def test_a_zip_a_folder_of_zips_and_files_saved_on_windows_read_alike(tmp_path):
    folder = write(tmp_path / "export", 12)

    def charts(path):
        return [(each.key, each.reads, each.gaps) for each in read(Source(str(path))).charts]

    plain = charts(folder)
    archive = shutil.make_archive(tmp_path / "zips/export", "zip", folder)
    for file in folder.rglob("*.yaml"):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert len(plain) == 12 and plain == charts(archive) == charts(tmp_path / "zips") == charts(folder)


BOMB = "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(40))


@pytest.mark.parametrize(
    "text", ["params: [", BOMB, "a: " + "[" * 10**5, "a: &a [*a]", "a: !!python/name:len"], ids=len
)
def test_a_broken_file_is_a_gap_if_it_has_a_name_and_otherwise_closes_nothing(tmp_path, text):
    folder = write_assets(tmp_path, [database(), ORDERS, PIE])
    (folder / "charts/named.yaml").write_text(
        f"slice_name: Broken\nuuid: abc\ndataset_uuid: {uuid_of('orders')}\n{text}"
    )
    (folder / "charts/nameless.yaml").write_text(text)
    content = read(Source(str(folder)))
    assert content.unlisted == ["charts/nameless.yaml is not YAML, or is over a limit."]
    found = resolved(content, TABLES)
    assert (found["Broken"].may_break_on, found["Pie"].gaps) == ({"orders.*"}, set())


def test_a_file_or_a_folder_of_another_kind(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: shop")
    (tmp_path / "export.zip").write_text("no zip")
    for name, said in [("", "holds no chart"), ("dbt_project.yml", "holds no chart"), ("export.zip", "no zip archive")]:
        with pytest.raises(LineageError, match=said):
            read(Source(str(tmp_path / name)))


def test_our_own_dashboard_reads_without_a_gap():
    content = read(Source(str(PACKAGE_DIR / "bi/dashboard")))
    assert len(content.dashboards[0].charts) == len(list((PACKAGE_DIR / "bi/dashboard/charts").iterdir()))
    assert resolved(content).gaps == {}


def test_a_saved_metric_is_explained_by_its_own_expression_alone(tmp_path):
    found = found_in(tmp_path, chart("Chart", "orders", "pie", groupby=["status"], metric="revenue"))
    steps = found.outcome.nodes[found["Chart"].node_id][1].steps
    assert [each.expression for each in steps if each.step_type == "aggregate"] == ["sum(total)"]
