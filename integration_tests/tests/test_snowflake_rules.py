import re

import pytest

from harness.snowflake_rules import faults

NOT_OURS = re.compile(r"show |insert into snowflake\.")  # dbt's own, and the made-up account's
RECURSIVE = "with recursive r (n) as (select 1 union all {}) select n from r"
BAD = {
    "does not parse": ["select distinct on (a) a from t where"],
    "function string_agg is not on the list": ["select string_agg(a, ',') from t"],
    'quoted name "node_id" is not in upper case': ['select "node_id" from t'],
    "DDL inside a transaction": ["begin", "insert into t values (1)", "create table u (a int)"],
    "a statement of 600": ["select '" + "x" * 600_000 + "'"],
    "no column list": ["with recursive r as (select 1 as n union all select n + 1 from r) select n from r"],
    "other than UNION ALL": ["with recursive r (n) as (select 1 union select n + 1 from r) select n from r"],
    "has DISTINCT": [RECURSIVE.format("select distinct n + 1 from r")],
    "has GROUP BY": [RECURSIVE.format("select n from r group by n")],
    "has an aggregate": [RECURSIVE.format("select max(n) from r")],
    "has a window function": [RECURSIVE.format("select row_number() over (order by n) from r")],
    "has an outer join": [RECURSIVE.format("select t.n from t left join r on t.n = r.n")],
    "has a subquery": [RECURSIVE.format("select n from r where n not in (select n from t)")],
}


@pytest.mark.parametrize(("fault", "statements"), BAD.items(), ids=BAD)
def test_the_check_refuses(fault, statements):
    assert fault in " ".join(faults(statements))


def test_the_check_accepts_a_plain_recursion():
    assert faults([RECURSIVE.format("select r.n + 1 from r inner join t on r.n = t.n"), "begin", "commit"]) == []


@pytest.mark.engines("snowflake")
def test_every_statement_sent_to_snowflake_obeys_its_rules(sent):
    statements = []
    for connection in sent.values():
        # Ours name the graph's relations.
        ours = [
            sql for sql in connection if "_lineage" in sql.lower() or sql.lower().strip("; \n") in ("begin", "commit")
        ]
        statements += [*(sql for sql in ours if not NOT_OURS.search(sql.lower()[:60])), "commit"]
    assert any("copy into" in sql for sql in statements), "run the whole suite, so that there is something to check"
    assert any("with recursive" in sql for sql in statements)
    found = faults(statements)
    assert not found, "\n".join(found)
