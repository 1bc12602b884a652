"""A project that is built in DuckDB, and edited as a person would who follows the list of candidates."""

import duckdb
import sqlglot
from sqlglot import exp


class BuiltProject:
    """Each model is a view. In its SQL, `{orders}` is a ref."""

    def __init__(self, sketch):
        self.sketch, self.sources, self.models, self.uses = sketch, {}, {}, []
        self.db = duckdb.connect(config={"threads": 1})
        self.db.execute("attach ':memory:' as db; create schema db.s")

    def add_source(self, name, query):
        self.db.execute(f"create table db.s.{name} as {query}")
        self.sources[name] = self.sketch.table(name, self.columns(name))

    def add_model(self, name, sql, **config):
        """Raises duckdb.Error if it does not compile."""
        self.models[name] = sql.replace("{", "db.s.").replace("}", "")
        try:
            self.build([name])
        except duckdb.Error:
            del self.models[name]
            raise
        is_ephemeral = config.get("materialized") == "ephemeral"
        self.sketch.select(name, sql, catalog=None if is_ephemeral else self.columns(name), **config)

    def add_use(self, table, columns=None):
        """An exposure that lists these columns, or else does not say which."""
        exposure = self.sketch.dashboard(f"use_{len(self.uses)}_of_{table}", table)
        exposure["meta"] = {} if columns is None else {"columns": {table: columns}}
        self.uses.append((table, list(self.columns(table)) if columns is None else columns))

    def columns(self, table):
        return {row[0]: row[1] for row in self.db.execute(f"describe db.s.{table}").fetchall()}

    def build(self, names):
        for name in names:
            self.db.execute(f"create or replace view db.s.{name} as {self.models[name]}")

    def used_values(self):
        listed = ((table, ", ".join(["1", *(f'"{name}"' for name in columns)])) for table, columns in self.uses)
        return [
            sorted(self.db.execute(f"select {each} from db.s.{table}").fetchall(), key=repr) for table, each in listed
        ]

    def delete_table(self, name):
        self.db.execute(f"drop {'table' if name in self.sources else 'view'} db.s.{name}")
        (self.sources if name in self.sources else self.models).pop(name)

    def delete_columns(self, table, actions):
        """`actions` has the action for each column."""
        query = sqlglot.parse_one(self.models[table], dialect="duckdb")
        branches = [query.left, query.right] if isinstance(query, exp.SetOperation) else [query]
        if set(self.columns(table)) <= set(actions):
            for branch in branches:
                filler = "count(*)" if branch.selects[0].find(exp.AggFunc) else "1"
                branch.select(f"{filler} as only_rows_of_{table}", append=False, copy=False)
            actions = {}
        # With no thought for a `distinct` or a `group by all` around it.
        for name in (name for name, action in actions.items() if action == "remove"):
            place = [each.alias_or_name for each in branches[0].selects].index(name)
            for branch in branches:
                branch.selects[place].pop()
        excluded = ", ".join(name for name, action in actions.items() if action == "exclude")
        sql = query.sql("duckdb")
        self.models[table] = f"select * exclude ({excluded}) from ({sql})" if excluded else sql
