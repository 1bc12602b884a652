{# The arguments of impact(), checked. `requested_changes` has one item for each name, with its change. #}
{% macro checked_request(given, others) %}
    {% do lineage_graph.require_supported_engine() %}
    {% if others %}
        {% do lineage_graph.fail('impact has no argument ' ~ others | list | first ~ '. It takes ' ~ given | join(', ') ~ '.', 'bad_request') %}
    {% endif %}
    {% set is_upstream = lineage_graph.one_of('direction', given.direction, ['downstream', 'upstream']) == 'upstream' %}
    {% set requested_changes = [] %}
    {% for item in lineage_graph.as_list(given.select) %}
        {% do requested_changes.append(lineage_graph.checked_change(dict(given, **item) if item is mapping else dict(given, select=item))) %}
    {% endfor %}
    {% if given.select == [] or (not requested_changes and (is_upstream or given.as_of is not none)) %}
        {% do lineage_graph.fail('Name a table or a column, such as fct_orders.net_revenue.', 'bad_request') %}
    {% endif %}
    {% if given.delay is not none and 'timing' not in requested_changes | map(attribute='change') %}
        {% do lineage_graph.fail(lineage_graph.argument('delay') ~ ' belongs to a timing change. Add ' ~ lineage_graph.argument('change', 'timing') ~ '.', 'bad_request') %}
    {% endif %}
    {% if given.depth is not none and not modules.re.fullmatch('[1-9][0-9]*', given.depth | string) %}
        {% do lineage_graph.fail(lineage_graph.argument('depth') ~ ' must be a whole number from 1, not ' ~ given.depth ~ '.', 'bad_request') %}
    {% endif %}
    {% if given.fail_on is not none and is_upstream %}
        {% do lineage_graph.fail(lineage_graph.argument('fail_on') ~ ' judges a change, so it cannot go with ' ~ lineage_graph.argument('direction', 'upstream') ~ '.', 'bad_request') %}
    {% endif %}
    {{ return({
        'requested_changes': requested_changes,
        'direction': 'upstream' if is_upstream else 'downstream',
        'format': lineage_graph.one_of('format', given.format, ['text', 'markdown', 'json']),
        'depth': given.depth | int if given.depth else none,
        'as_of': lineage_graph.moment_of(given.as_of) if given.as_of is not none else none,
        'fail_on': lineage_graph.gate_rules(given.fail_on) if given.fail_on is not none else none,
        'accept': lineage_graph.as_list(given.accept) | map('string') | map('trim') | list,
        'accept_unseen': lineage_graph.one_of('accept_unseen', given.accept_unseen, ['true', 'false']) == 'true',
    }) }}
{% endmacro %}


{% macro checked_change(given) %}
    {% if given.select is not string or not given.select | trim %}
        {% do lineage_graph.fail('Name a table or a column, such as fct_orders.net_revenue.', 'bad_request') %}
    {% endif %}
    {% if given.select | length > 2000 %}
        {% do lineage_graph.fail('The name is longer than the limit of 2,000 characters.', 'bad_request') %}
    {% endif %}
    {% set change = lineage_graph.one_of('change', given.change, lineage_graph.changes_to_ask()) %}
    {{ return({
        'select': given.select | trim,
        'change': change,
        'delay_minutes': lineage_graph.minutes_of(given.delay) if change == 'timing' else none,
    }) }}
{% endmacro %}


{% macro changes_to_ask() %}
    {{ return(lineage_graph.changes().items() | rejectattr('1.is_found_only') | map('first') | list) }}
{% endmacro %}


{# 90m, 2h, 1h30m or 1d. A bare number could mean either minutes or hours. #}
{% macro minutes_of(delay) %}
    {% set part = '([0-9]{1,5}(?:[.][0-9]+)?) ?(d|h|m)(?:ays?|ours?|rs?|in(?:ute)?s?)? ?' %}
    {% if not lineage_graph.whole_match('(?:' ~ part ~ '){1,3}', delay | string | lower) %}
        {% do lineage_graph.fail('A timing change needs a delay with its unit, m, h or d, as in ' ~ lineage_graph.argument('delay', '90m') ~ '.', 'bad_request') %}
    {% endif %}
    {% set minutes = [] %}
    {% for amount, unit in modules.re.findall(part, delay | lower) %}
        {% do minutes.append(amount | float * {'d': 1440, 'h': 60, 'm': 1}[unit]) %}
    {% endfor %}
    {{ return(minutes | sum | round | int) }}
{% endmacro %}


{% macro one_of(argument, value, choices, part='') %}
    {% if value | string | lower not in choices %}
        {% do lineage_graph.fail(lineage_graph.plain(part ~ lineage_graph.argument(argument) ~ ' must be one of ' ~ choices | join(', ') ~ ', not ' ~ value ~ '.'), 'bad_request') %}
    {% endif %}
    {{ return(value | string | lower) }}
{% endmacro %}


{% macro as_list(value) %}
    {{ return([] if value is none else value if value is sequence and value is not string and value is not mapping else [value]) }}
{% endmacro %}
