"""A small project that is edited at random, one edition a day."""

import random

from support.sketch import Sketch

SHAPES = ["{a}", "{a} + {b}", "coalesce({a}, 0)", "{a} * 2"]


def day(number):
    return f"2026-03-{number:02}T06:00:00Z"


def editions(seed, days, name):
    """Every table's name starts with `name`, which is also the project's."""
    dice = random.Random(seed)
    columns, models = {"id": "INTEGER", "a": "INTEGER", "b": "INTEGER"}, {}
    for number in range(1, days + 1):
        for _ in range(5 if number == 1 else 2):
            _edit(dice, columns, models)
        yield _sketch(name, number, columns, models)


def _edit(dice, columns, models):
    model, kind = f"m{dice.randrange(5)}", dice.random()
    if kind < 0.15:
        columns[dice.choice("ab")] = dice.choice(["INTEGER", "BIGINT", "DOUBLE"])
    elif kind < 0.3 and columns.pop("c", None) is None:
        columns["c"] = "INTEGER"
    elif kind < 0.5 and model in models:
        del models[model]
    else:
        expression = dice.choice(SHAPES).format(a=dice.choice("ab"), b=dice.choice("ab"))
        select = dice.choice(["*", f"id, a, {expression} as b", f"id, b, {expression} as a, 1 as extra"])
        models[model] = dice.randrange(3), select, dice.choice(["", " where a > 0", " where b > 0"])


def _sketch(name, number, columns, models):
    p = Sketch(name, generated_at=day(number))
    tables = [f"{name}_src"]
    p.table(tables[0], dict(columns))
    for model, (back, select, where) in sorted(models.items()):
        parent = tables[max(0, len(tables) - 1 - back)]
        tables.append(f"{name}_{model}")
        p.select(tables[-1], f"select {select} from {{{parent}}}{where}")
    p.dashboard(f"{name}_board", tables[-1], owner=f"sample{number % 2}")
    return p
