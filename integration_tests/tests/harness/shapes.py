"""One project with a small island for each shape that the graph must get right."""

from support.sketch import Sketch

AWKWARD = 'it\'s \\ "q" -- $$ {{ 1 }} /* %s ? ; Ünï 名前\n2nd line\\'
AWKWARD_COLUMN = "o'k\\ -- $$ {{ x }}; %s 名.前"
CHAIN = 60


def shapes():
    project = Sketch()
    for island in (_diamond, _cycle, _chain, _stars, _unions, _ephemerals, _unread, _dbt_rules, _names):
        island(project)
    return project


def _diamond(p):
    p.table("d_src", "id v")
    p.select("d_left", "select id, v + 1 as l from {d_src}")
    p.select("d_right", "select id, v * 2 as r from {d_src}")
    p.select("d_long", "select id, r from {d_right}")
    p.select("d_join", "select a.l + b.r as total from {d_left} a join {d_long} b using (id)")
    p.select("d_count", "select count(*) as n from {d_join} where total > 0")
    p.select("d_after", "select 1 as one from {d_count}")
    p.dashboard("d_board", "d_count")


def _cycle(p):
    """c_a reads, as a source, the table that c_c builds. c_self reads itself."""
    p.table("c_c", "x")
    p.select("c_a", "select x from {c_c}")
    p.select("c_b", "select x from {c_a}")
    p.select("c_c", "select x from {c_b}", catalog="x")
    p.select("c_out", "select x from {c_c}")
    p.select("c_self", "select x, (select max(x) from db.s.c_self) as seen from {c_out}", catalog="x seen")


def _chain(p):
    p.table("n0", "x")
    for step in range(1, CHAIN + 1):
        p.select(f"n{step}", f"select x + 1 as x from {{n{step - 1}}}")


def _stars(p):
    p.table("s_src", "id a b unused")
    p.select("s_pass", "select * exclude (unused) from {s_src}")
    p.select("s_filters", "select * from {s_pass} where a > 0")
    p.select("s_below", "select a from {s_filters}")
    p.select("s_other", "select b from {s_pass}")
    p.select("s_distinct", "select id from (select distinct * from {s_pass})")
    p.select("s_twice", "select p.* from {s_src} p join {s_pass} q on p.id = q.b")
    p.select("s_last", "select b from {s_twice}")
    p.select("s_hard", "select a from db.s.s_pass join db.legacy.lookup l using (id)")
    p.dashboard("s_board", "s_pass")


def _unions(p):
    p.table("u_src", "id a")
    p.select("u_one", "select * from {u_src}")
    p.select("u_two", "select * from {u_src}")
    p.select("u_position", "select * from {u_one} union all select * from {u_two}")
    p.select("u_name", "select * from {u_one} union all by name select * from {u_two}")
    p.select("u_named", "select a from (select * from {u_one} union all by name select * from {u_two})")


def _ephemerals(p):
    p.table("e_src", "id a b")
    p.select("e_inner", "select id, a, b from {e_src}", materialized="ephemeral")
    p.select("e_outer", "select id, a from {e_inner}", materialized="ephemeral")
    p.select("e_model", "select id from {e_outer}")
    p.select("e_below", "select id from {e_model}")
    p.select("e_idle", "with idle as (select * from {e_inner}) select 1 as one")


def _unread(p):
    p.table("x_src", "id a b")
    p.select("x_broken", "select id from {x_src} where (", catalog="id")
    p.select("x_python", "def model(dbt, session): ...", catalog="id a score", refs=["x_src"])["language"] = "python"
    p.select("x_reader", "select a + score as total from {x_python}")
    p.select("x_macro", "select 1 as one", refs=["x_src"])
    p.table("x_unknown")
    p.select("x_star", "select * from {x_unknown}")
    p.select("x_names", "select found from {x_star}")


def _dbt_rules(p):
    p.table("r_src", "id a b")
    contract = p.select("r_contract", "select * from {r_src}", contract={"enforced": True})
    contract["columns"] = {name: {"name": name} for name in ("id", "a", "b")}
    p.select(
        "r_keyed",
        "select * from {r_src}",
        materialized="incremental",
        unique_key="id",
        on_schema_change="sync_all_columns",
    )
    p.select("r_fixed", "select * from {r_src}", materialized="incremental")
    p.select("r_after", "select b from {r_fixed}")
    measures = [{"name": "total", "expr": "a * 2"}, {"name": "b"}]
    p.resource("semantic_models", "semantic_model", "r_semantic", ["r_keyed"], measures=measures)
    for name in ("total", "b"):
        p.resource("metrics", "metric", f"r_{name}", ["r_semantic"], type_params={"measure": {"name": name}})
    p.dashboard("r_board", "r_total")


def _names(p):
    p.table("twin", "id", schema="one")
    p.manifest["sources"]["source.shop.other.twin"] = p.node("twin") | {
        "unique_id": "source.shop.other.twin",
        "source_name": "other",
        "relation_name": '"db"."two"."twin"',
    }
    p.table("Odd Table", [AWKWARD_COLUMN, "Full Name"])["description"] = AWKWARD
    p.select("odd_reader", f'select "{AWKWARD_COLUMN}" as v from "db"."s"."odd table"', refs=["Odd Table"])
    p.dashboard("odd_board", "odd_reader")["owner"] = {"name": AWKWARD, "email": ["a@example.com", "b@example.com"]}
    p.table("terse", "id")
    for ending in ("one", "two"):
        p.select(f"{'wordy_' * 12}{ending}", "select id from {terse}")
    for version in (1, 2):
        node = p.select(f"versioned_v{version}", "select id from {twin}")
        node |= {"name": "versioned", "version": version, "latest_version": 2}
    own = p.select("lineage_nodes", "select id from {twin}")
    own["package_name"] = "lineage_graph"
    p.select("own_reader", "select id from {lineage_nodes}")
