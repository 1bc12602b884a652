{# The rules of scripts/lineage_graph/names.py. scripts/tests/cases/names.yml tests both. #}

{# The node id of a dotted name, or none if the text is no such name. #}
{% macro relation_id(text, engine=none) %}
    {% set parts = lineage_graph.split_name(text) %}
    {% set spelled = [] %}
    {% for part, is_quoted in parts %}
        {% do spelled.append(lineage_graph.id_part(part, is_quoted, engine or target.type)) %}
    {% endfor %}
    {{ return(spelled | join('.') if parts else none) }}
{% endmacro %}


{# db."My Table" gives [('db', false), ('My Table', true)]. #}
{% macro split_name(text) %}
    {% set pattern = '"(?:[^"]|"")+"|`[^`]+`|[^."`\'\\s()]+' %}
    {% set found = modules.re.findall(pattern, text) %}
    {% set parts = [] %}
    {% for part in found if found | join('.') == text %}
        {% do parts.append((part[1:-1].replace('""', '"'), true) if part[0] in '"`' else (part, false)) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{# Bare and lower case where the engine finds the name unquoted; otherwise exact, in double quotes. #}
{% macro id_part(text, is_quoted, engine) %}
    {% if engine == 'snowflake' %}
        {% set stored = text if is_quoted else lineage_graph.fold_ascii(text, 'upper') %}
        {% set bare = stored | lower if modules.re.fullmatch('[A-Z_][A-Z0-9_$]*', stored) else none %}
    {% else %}
        {% set folded = text if is_quoted and engine == 'postgres' else lineage_graph.fold_ascii(text, 'lower') %}
        {% set stored = folded if engine == 'postgres' else text %}
        {% set bare = folded if modules.re.fullmatch('(?![0-9$])([a-z0-9_$]|[^\\x00-\\x7f])+', folded) else none %}
    {% endif %}
    {{ return(bare or '"' ~ stored.replace('"', '""') ~ '"') }}
{% endmacro %}


{# Engines fold the case of A to Z only. #}
{% macro fold_ascii(text, case) %}
    {% set folded = [] %}
    {% for run in modules.re.split('([^\\x00-\\x7f]+)', text) %}
        {% do folded.append(run if loop.index is even else run | upper if case == 'upper' else run | lower) %}
    {% endfor %}
    {{ return(folded | join) }}
{% endmacro %}


{# SQL for a column's own name: the last part of its node id, without quotes. #}
{% macro column_name(node_id, asset_id) -%}
    case
        when substr({{ node_id }}, length({{ asset_id }}) + 2, 1) = '"'
            then replace(substr({{ node_id }}, length({{ asset_id }}) + 3, length({{ node_id }}) - length({{ asset_id }}) - 3), '""', '"')
        else substr({{ node_id }}, length({{ asset_id }}) + 2)
    end
{%- endmacro %}
