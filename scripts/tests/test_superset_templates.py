"""Superset's Jinja becomes plain SQL, branch by branch."""

import random

import jinja2
import pytest

from lineage_graph.feeds.bi.tools.superset.templates import branches_of


def branches(template, **names):
    texts, gaps = branches_of(template, names, lambda *_: None)
    return {" ".join(text.split()) for text in texts}, bool(gaps)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("a = '{{ url_param('x') }}' {# b #}", {"a = '0'"}),
        ("a = {{ current_user_id() }} limit {{ row_limit }}", {"a = 0 limit 0"}),
        ("a in {{ filter_values('a') | where_in }}", {"a in (0)"}),
        ("""a in ({{ "'" + "','".join(filter_values('a')) + "'" }})""", {"a in ('0')"}),
        ("a + {{ url_param('n') | int }}", {"a + 0"}),
        ("a = '{{1,2},{3,4}}'", {"a = '{{1,2},{3,4}}'"}),
        ("a between {{ from_dttm }} and {{ to_dttm }}", {"a between 0 and 0"}),
        ("{% set t = get_time_filter('a', remove_filter=True) %}a >= {{ t.from_expr }}", {"a >= 0"}),
        ("{% if x %}a{% elif y %}b{% elif z %}c{% else %}d{% endif %}", {"a", "b", "c", "d"}),
        ("{% if x %}a{% endif %} , {% if not x %}b{% endif %}", {"a ,", ", b"}),
        ("{{ 'a' if x else 'b' }}", {"a", "b"}),
        ("{% set c = 'a' if url_param('x') == 'y' else 'b' %}sum({{ c }})", {"sum(a)", "sum(b)"}),
        ("{% set c %}a{% if x %} + b{% endif %}{% endset %}({{ c }})", {"(a)", "(a + b)"}),
        ("{% for c in ['a', 'b'] %}{{ c }}{% if not loop.last %}, {% endif %}{% endfor %}", {"a, b"}),
        ("1{% for f in get_filters('a') %} and a = '{{ f.get('val') }}'{% endfor %}", {"1", "1 and a = '0'"}),
        ("from {{ place }}.t -- it's {{ x }}", {"from s.t -- it's 0"}),
    ],
)
def test_what_is_known(template, expected):
    assert branches(template, place="s") == (expected, False)


@pytest.mark.parametrize(
    "template",
    [
        "select {{ url_param('column') }} from t",
        "select \"{{ filter_values('c')[0] }}\" from t",
        "from t_{{ year }}",
        "a = {{ own_macro() }}",
        "a = '' || {{ ''.__class__.__mro__ }}",
        "a = {{ metric('lost') }}",
        "{% include 'other.sql' %}",
        "{% if x %}",
        "{{ " + "(" * 5000 + " }}",
        "{% set a = 'x' %}" + "{% set a = a ~ a %}" * 60,
        "{% set n = [1, 2, 3, 4, 5, 6, 7, 8] %}" + "{% for i in n %}" * 12 + "x" + "{% endfor %}" * 12,
    ],
    ids=lambda template: template[:40],
)
def test_what_is_not_known_is_a_gap(template):
    assert branches(template)[1]


def test_a_template_that_does_not_parse_keeps_its_tables():
    assert branches("select {{ a }} from t {% if x %} where b") == ({"select unknown from t where b"}, True)


def test_many_conditions_give_few_branches_that_leave_none_out():
    texts, has_gaps = branches(" ".join(f"{{% if x{n} %}}a{n}{{% else %}}b{n}{{% endif %}}" for n in range(200)))
    assert len(texts) <= 16 and not has_gaps
    assert {word for text in texts for word in text.split()} == {f"{side}{n}" for side in "ab" for n in range(200)}


@pytest.mark.parametrize("seed", range(25))
def test_no_word_that_jinja_itself_can_write_is_lost(seed):
    chance = random.Random(seed)

    def block(depth):
        if depth == 0 or chance.random() < 0.3:
            return f" w{chance.getrandbits(40)} "
        test = f"{chance.choice(['', 'not '])}x{chance.randrange(7)}"
        return f"{{% if {test} %}}{block(depth - 1)}{{% else %}}{block(depth - 1)}{{% endif %}}"

    template = "".join(block(3) for _ in range(6))
    real = jinja2.Template(template)
    written = {word for n in range(128) for word in real.render({f"x{b}": n >> b & 1 for b in range(7)}).split()}
    texts, has_gaps = branches(template)
    assert not has_gaps and written <= {word for text in texts for word in text.split()}
