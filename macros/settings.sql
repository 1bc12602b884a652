{# A var that is true or false. From env_var() it comes as text. #}
{% macro is_on(name, default=false) %}
    {% set value = var(name, default) | string | lower %}
    {% if value not in ['true', 'false'] %}
        {% do lineage_graph.fail(name ~ ' must be true or false, not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(value == 'true') }}
{% endmacro %}


{% macro whole_number(name, default) %}
    {% set value = var(name, default) | string %}
    {% if not modules.re.fullmatch('[0-9]{1,6}', value) %}
        {% do lineage_graph.fail(name ~ ' must be a whole number, not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(value | int) }}
{% endmacro %}


{# How long a feed must have watched a table before it counts as unused. The default covers a quarterly job. #}
{% macro watch_days() %}
    {{ return(lineage_graph.whole_number('lineage_watch_days', 95)) }}
{% endmacro %}


{# For a person whose own need is not in the owners seed. #}
{% macro notice_days() %}
    {{ return(lineage_graph.whole_number('lineage_notice_days', 7)) }}
{% endmacro %}


{# The keys of `meta` that give tags: a list, or one text with commas. #}
{% macro meta_tag_keys() %}
    {% set value = var('lineage_meta_tags', ['pii', 'contains_pii', 'phi', 'sensitive', 'classification']) %}
    {% set names = lineage_graph.names_in(value) %}
    {% if value is mapping or value is boolean or modules.re.search('[][{}]', names | join) %}
        {% do lineage_graph.fail('lineage_meta_tags must be a list of keys, such as [pii, classification], not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(lineage_graph.tag_names([names])) }}
{% endmacro %}
