"""Random DuckDB queries over integer columns. Names collide on purpose, so some queries do not compile."""

from collections import Counter

NAMES = ("a", "b", "c", "d", "e", "k", "x", "y")


def generate_query(random, tables):
    """One query over `tables`, which maps each table's name, as SQL would write it, to its column names.

    Its result does not depend on the order of the rows. Ask DuckDB whether it compiles, and for its columns.
    """
    writer = _Writer(random, dict(tables))
    ctes = []
    for number in range(random.choice((0, 0, 1, 1, 2, 3))):
        sql, columns = writer.query(1)
        name, listed = f"cte_{number}", ""
        if random.random() < 0.08:
            names = random.sample(NAMES, random.randint(1, min(len(columns), len(NAMES))))
            columns, listed = _distinct([*names, *columns[len(names) :]]), f" ({', '.join(names)})"
        ctes.append(f"{name}{listed} as ({sql})")
        writer.tables[name], writer.latest = columns, name
    sql, _ = writer.query(2)
    return f"with {', '.join(ctes)} {sql}" if ctes else sql


def _distinct(names):
    """As DuckDB renames a repeated name."""
    taken = []
    for name in names:
        options = (name, *(f"{name}_{number}" for number in range(1, len(names) + 1)))
        taken.append(next(option for option in options if option not in taken))
    return taken


class _From:
    def __init__(self, sql, alias, columns):
        self.sql, self.sources, self.star = sql, {alias: columns}, list(columns)

    def bare_names(self):
        return [name for name, count in Counter(self.star).items() if count == 1]


class _Writer:
    def __init__(self, random, tables):
        self.random, self.tables, self.latest, self.aliases = random, tables, None, 0

    def chance(self, probability):
        return self.random.random() < probability

    def query(self, depth):
        sql, columns = self.select(depth)
        if self.chance(0.08):
            other, more = self.select(0)
            sql, columns = f"({sql}) union all by name ({other})", list(dict.fromkeys(columns + more))
        elif self.chance(0.15):
            operator = self.random.choice(("union all", "union all", "union", "except", "intersect"))
            others = [self.select_of_width(len(columns)) for _ in range(self.random.choice((1, 1, 1, 2, 3)))]
            sql = f" {operator} ".join(f"({branch})" for branch in (sql, *others))
        return sql, _distinct(columns)

    def select_of_width(self, width):
        same = [name for name, columns in self.tables.items() if len(columns) == width]
        if same and self.chance(0.6):
            return f"select * from {self.random.choice(same)}"
        source = self.source(0)
        return f"select {', '.join(self.expression(source, 0) for _ in range(width))} from {source.sql}"

    def select(self, depth):
        source = self.joined(depth)
        where = f" where {self.condition(source, depth)}" if self.chance(0.3) else ""
        items, columns, tail = self.grouped(source) if self.chance(0.15) else self.listed(source, depth)
        distinct = "distinct " if self.chance(0.08) else ""
        if self.chance(0.08):
            first = "" if distinct or "group" in tail else f"{self.expression(source, 0)}, "
            tail += f" order by {first}{', '.join(str(i + 1) for i in range(len(columns)))} limit 4"
        return f"select {distinct}{', '.join(items)} from {source.sql}{where}{tail}", columns

    def source(self, depth):
        self.aliases += 1
        alias = f"r{self.aliases}"
        if depth and self.chance(0.25):
            sql, columns = self.query(depth - 1)
            return _From(f"({sql}) as {alias}", alias, columns)
        name = self.latest if self.latest and self.chance(0.6) else self.random.choice(list(self.tables))
        return _From(f"{name} as {alias}", alias, list(self.tables[name]))

    def joined(self, depth):
        left = self.source(depth)
        for _ in range(self.random.choice((0, 0, 0, 1, 1, 2)) if depth else 0):
            right = self.source(depth)
            kind = self.random.choice(("inner", "left", "left", "right", "full", "semi", "anti"))
            shared, keys = [name for name in left.bare_names() if name in right.star], []
            if shared and self.chance(0.1) and kind not in ("semi", "anti"):
                keys = shared
                left.sql += f" natural {kind} join {right.sql}"
            elif shared and self.chance(0.4):
                keys = [self.random.choice(shared)]
                left.sql += f" {kind} join {right.sql} using ({keys[0]})"
            else:
                left.sql += f" {kind} join {right.sql} on {self.qualified(left)} = {self.qualified(right)}"
            if kind not in ("semi", "anti"):
                left.sources |= right.sources
                left.star += [name for name in right.star if name not in keys]
        return left

    def qualified(self, source):
        alias = self.random.choice(list(source.sources))
        return f"{alias}.{self.random.choice(source.sources[alias])}"

    def column(self, source):
        bare = source.bare_names()
        return self.random.choice(bare) if bare and self.chance(0.6) else self.qualified(source)

    def expression(self, source, depth):
        shapes = ("{}", "{}", "{} + {}", "coalesce({}, {})", "case when {} > 1 then {} else 0 end", "abs({} - 2)")
        if depth and self.chance(0.1):
            inner = self.source(0)
            match = f"{self.column(inner)} = {self.qualified(source)}"
            return f"(select max({self.column(inner)}) from {inner.sql} where {match})"
        if depth and self.chance(0.1):
            return self.window(source)
        return self.random.choice(shapes).format(self.column(source), self.column(source))

    def window(self, source):
        function = self.random.choice(("rank()", "count(*)", f"max({self.column(source)})"))
        return f"{function} over (partition by {self.column(source)} order by {self.column(source)})"

    def condition(self, source, depth):
        if not depth or self.chance(0.6):
            return f"{self.expression(source, 0)} {self.random.choice(('>', '<>', '<='))} 2"
        inner = self.source(0)
        if self.chance(0.5):
            return f"{self.column(source)} in (select {self.column(inner)} from {inner.sql})"
        return f"exists (select * from {inner.sql} where {self.column(inner)} > {self.qualified(source)})"

    def listed(self, source, depth):
        items, columns = self.star(source) if self.chance(0.55) else ([], [])
        for _ in range(self.random.randint(0 if items else 1, 3)):
            if self.chance(0.4):
                items.append(self.column(source))
                columns.append(items[-1].split(".")[-1])
                continue
            earlier = f" + {self.random.choice(columns)}" if columns and self.chance(0.15) else ""
            columns.append(self.random.choice(NAMES))
            items.append(f"{self.expression(source, depth)}{earlier} as {columns[-1]}")
        return items, columns, f" qualify {self.window(source)} < 3" if self.chance(0.08) else ""

    def star(self, source):
        alias = self.random.choice(list(source.sources)) if self.chance(0.4) else None
        sql, columns = (f"{alias}.*", source.sources[alias]) if alias else ("*", source.star)
        names = list(dict.fromkeys(columns))
        self.random.shuffle(names)
        if len(names) > 1 and self.chance(0.25):
            gone = names.pop()
            sql, columns = f"{sql} exclude ({gone})", [name for name in columns if name != gone]
        names = [name for name in names if columns.count(name) == 1]
        if names and self.chance(0.15):
            sql += f" replace ({self.expression(source, 0)} as {names.pop()})"
        if names and self.chance(0.15):
            old, new = names.pop(), self.random.choice(NAMES)
            sql, columns = f"{sql} rename ({old} as {new})", [new if name == old else name for name in columns]
        return [sql], list(columns)

    def grouped(self, source):
        key, columns = self.expression(source, 0), self.random.sample(NAMES, 2)
        only = f" filter (where {self.column(source)} > 1)" if self.chance(0.2) else ""
        items = [f"{key} as {columns[0]}", f"max({self.column(source)}){only} as {columns[1]}"]
        by = self.random.choice(("all", "1", key, f"1, {self.column(source)}", f"rollup ({key})"))
        tested = self.random.choice((*columns, f"min({self.column(source)})"))
        return items, columns, f" group by {by}" + (f" having {tested} > 1" if self.chance(0.3) else "")
