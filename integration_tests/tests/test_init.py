"""Each name that `lineage init` writes means one asset."""

import csv

import pytest

from harness.warehouse import lineage
from support.sketch import Sketch


@pytest.mark.engines("duckdb")
def test_namesakes_each_get_their_own_owner(warehouse, tmp_path):
    p = Sketch(schema="raw")
    p.table("items", "id", schema="landing")  # raw.items, as the relation of the next one ends too
    p.select("copy", "select id from {items}")
    p.select("items", "select id from {copy}")
    p.select("orders", "select id from {items}")
    p.resource("semantic_models", "semantic_model", "semantic", ["orders"], measures=[{"name": "id"}])["name"] = (
        "orders"
    )
    p.resource("metrics", "metric", "total", ["semantic"], type_params={"measure": {"name": "id"}})["name"] = "orders"
    p.dashboard("board", "total")
    p.saved(tmp_path / "target")
    (tmp_path / "dbt_project.yml").write_text("name: shop\n")
    assert lineage("init", tmp_path).code == 0

    with (tmp_path / "seeds/lineage/lineage_seed_owners.csv").open() as file:
        names = [row["asset"] for row in csv.DictReader(file)]
    assert set(names) == {
        "copy", "items", "orders", "semantic_model.shop.semantic", "metric.shop.total", "source.shop.raw.items",
    }  # fmt: skip
    (tmp_path / "filled").mkdir()
    (tmp_path / "filled/owners.csv").write_text("asset,person\n" + "".join(f"{name},of {name}\n" for name in names))
    warehouse.run("refresh", tmp_path / "target", "--seeds", tmp_path / "filled")
    owned = warehouse.rows("select person, node_id from {g}.lineage_owners where person like 'of %'")
    assert len(owned) == len({person for person, _ in owned}) == len({node for _, node in owned}) == len(names)
