"""The SQL texts that Liquid may give."""

import random
import re

import pytest

from lineage_graph.feeds.bi.tools.looker.syntax import parsed
from lineage_graph.feeds.bi.tools.looker.templates import sql_texts

PARAMETERS = """view: v {
  parameter: p { type: unquoted  allowed_value: { value: "a" }  allowed_value: { value: "b" } }
  parameter: n { type: unquoted  default_value: "100" }
  parameter: s { allowed_value: { value: "day" }  allowed_value: { value: "week" } }
}"""
find = parsed(PARAMETERS, "v").declared[0].named["field"].get


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{% if x %}a{% elsif y %}b{% else %}c{% endif %}", "a|b|c"),
        ("a{%- unless x -%} b{% endunless %}", "a|a b"),
        ("{% case x %}{% when 1 %}a{% when 2 %}b{% else %}c{% endcase %}", "a|b|c"),
        ("{% if x %}f({% endif %}a{% if x %}){% endif %}", "a|f(a)"),
        ("{% if p._parameter_value == 'a' %}x{% else %}y{% endif %}_{% parameter p %}", "x_a|y_b"),
        (
            "f({% if s._parameter_value == \"'day'\" %}d{% elsif s._parameter_value == \"'week'\" %}w{% endif %})",
            "f(d)|f(w)",
        ),
        ("{% assign t = 'a' | upcase | append: 'b' %}{% if t == 'Ab' %}{{ t }}{% else %}no{% endif %}", "Ab"),
        ("a / {% parameter n %}", "a / 100"),
        ("{% capture t %}a{% endcapture %}{% comment %}{{ x }}{% endcomment %}{{ t }}", "a"),
        ("trunc({% parameter s %}, {{ created._sql }})", "trunc('day', ${created})"),
        ("a = {{ _user_attributes['id'] }} or b = {{ _filters['v.f'] | sql_quote }}", "a = 1 or b = 'text'"),
        ("a -- it's {{ x }}\n/* ${b} */ = '--'", "a = '--'"),
    ],
)
def test_texts(template, expected):
    texts, gaps = sql_texts(template, find)
    assert ({" ".join(each.split()) for each in texts}, gaps) == (set(expected.split("|")), [])


@pytest.mark.parametrize(
    "template",
    [
        "select {{ _user_attributes['column'] }}",
        "a = {{ unheard_of }}",
        "{% novel %}a",
        "{% if x %}a",
        "{% if x %}" * 5000,
        "".join(f"{{% if x{each} %}}c{each}{{% endif %}}" for each in range(300)),
        "{% assign a = 'xx' %}" + "{% assign a = a | append: a %}" * 60 + "{{ a }}",
    ],
    ids=range(7),
)
def test_what_cannot_be_known_is_a_gap(template):
    assert sql_texts(template, find).gaps


def test_each_column_of_any_combination_is_in_some_text():
    def made_up(depth):
        """A template, and a function that gives its columns for a set of true tests."""
        name = f"c{generator.randrange(10**9)}"
        if not depth:
            return f" {name} ", lambda _: {name}
        test = generator.randrange(4)
        (yes, if_yes), (no, if_no), (after, then) = (made_up(generator.randrange(depth)) for _ in range(3))
        text = f"{{% if t{test} %}}{yes}{{% else %}}{no}{{% endif %}}{after}"
        return text, lambda bits: (if_yes if bits >> test & 1 else if_no)(bits) | then(bits)

    generator = random.Random(16)
    for _ in range(300):
        template, columns_for = made_up(5)
        texts, gaps = sql_texts(template, find)
        assert not gaps
        assert set().union(*map(columns_for, range(16))) <= set(re.findall(r"c\d+", " ".join(texts))), template
