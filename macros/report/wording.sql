{# Users' text on one line, with nothing that a terminal would obey. #}
{% macro plain(text) %}
    {{ return(modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]', ' ', text)) }}
{% endmacro %}


{# Long names often differ only at their ends, so the middle goes. #}
{% macro shortened(name, width) %}
    {% set head = (width - 3) // 3 %}
    {{ return(name if name | length <= width else name[:head] ~ '...' ~ name[head + 3 - width:]) }}
{% endmacro %}


{% macro counted(count, noun) %}
    {{ return(count ~ ' ' ~ noun ~ ('' if count == 1 else 's')) }}
{% endmacro %}


{% macro first_few(names, most=5) %}
    {{ return(names[:most] | join(', ') ~ (' and ' ~ (names | length - most) ~ ' more' if names | length > most else '')) }}
{% endmacro %}


{% macro and_more(items, most) %}
    {{ return(['and ' ~ (items | length - most) ~ ' more, which the JSON format lists'] if items | length > most else []) }}
{% endmacro %}


{% macro type_name(node_type) %}
    {{ return(node_type | replace('bi_', 'BI ') | replace('_', ' ')) }}
{% endmacro %}


{% macro with_type(name, node_type) %}
    {{ return(name ~ ' (' ~ lineage_graph.type_name(node_type) ~ ')') }}
{% endmacro %}


{# "orders (metric)", for each node whose name another has too, or is likely to. #}
{% macro labels_by_id(nodes, name_key) %}
    {% set first_ids, repeated, labels = {}, {}, {} %}
    {% for each in nodes if first_ids.setdefault(each[name_key], each.node_id) != each.node_id or each.node_type in ['metric', 'semantic_model'] %}
        {% do repeated.update({each[name_key]: true}) %}
    {% endfor %}
    {% for each in (nodes if repeated else []) if each[name_key] in repeated and each.node_type %}
        {% do labels.update({each.node_id: lineage_graph.with_type(each[name_key], each.node_type)}) %}
    {% endfor %}
    {{ return(labels) }}
{% endmacro %}


{% macro rough_age(minutes) %}
    {{ return(lineage_graph.counted([minutes, 0] | max, 'minute') if minutes < 120
        else lineage_graph.counted(minutes // 60, 'hour') if minutes < 2880 else lineage_graph.counted(minutes // 1440, 'day')) }}
{% endmacro %}


{% macro iso_time(moment) %}
    {{ return(moment.strftime('%Y-%m-%dT%H:%M:%SZ')) }}
{% endmacro %}


{# 2026-01-02T03:04:05Z gives 2026-01-02 03:04 UTC. #}
{% macro readable_time(iso_time) %}
    {{ return(iso_time[:16] | replace('T', ' ') ~ ' UTC') }}
{% endmacro %}


{# 150 gives 2 hours 30 minutes. #}
{% macro duration(minutes) %}
    {% set parts = ([lineage_graph.counted(minutes // 60, 'hour')] if minutes >= 60 else [])
        + ([lineage_graph.counted(minutes % 60, 'minute')] if minutes % 60 or not minutes else []) %}
    {{ return(parts | join(' ')) }}
{% endmacro %}
