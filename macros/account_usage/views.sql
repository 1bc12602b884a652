{# Which of the views to read, and whether this role may. #}

{% macro usage_view(name) %}
    {% set schema = var('lineage_account_usage_schema', 'snowflake.account_usage') | string %}
    {% if not modules.re.fullmatch('[A-Za-z_][A-Za-z0-9_$]*[.][A-Za-z_][A-Za-z0-9_$]*', schema) %}
        {% do lineage_graph.fail('lineage_account_usage_schema must be DATABASE.SCHEMA, without quotes, not ' ~ schema ~ '.') %}
    {% endif %}
    {{ return((schema ~ '.' ~ name) | upper) }}
{% endmacro %}


{% macro reads_usage_view(name) %}
    {% set skipped = lineage_graph.text_list('lineage_account_usage_skip') | map('lower') | list %}
    {% for other in skipped if other not in ['access_history', 'object_dependencies', 'users'] %}
        {% do lineage_graph.fail('lineage_account_usage_skip may list access_history, object_dependencies and users, not ' ~ other ~ '.') %}
    {% endfor %}
    {{ return(name not in skipped) }}
{% endmacro %}


{# Jinja cannot catch an error, so ask with SHOW, which only leaves out what the role may not see. #}
{% macro require_usage_views() %}
    {% if target.type != 'snowflake' %}
        {% do lineage_graph.fail('lineage_account_usage reads the views of a Snowflake account, but this target is '
            ~ target.type ~ '. Switch it off for this target.') %}
    {% endif %}
    {% set missing = [] %}
    {% for name, part, role in [
        ('access_history', 'access_history', 'GOVERNANCE_VIEWER'),
        ('query_history', 'access_history', 'GOVERNANCE_VIEWER'),
        ('object_dependencies', 'object_dependencies', 'OBJECT_VIEWER'),
        ('users', 'users', 'SECURITY_VIEWER'),
    ] if lineage_graph.reads_usage_view(part) %}
        {% set view, visible = lineage_graph.usage_view(name), [] %}
        {% for row in lineage_graph.fetch("show terse views like '" ~ name | upper ~ "' in account") %}
            {% do visible.append([row.database_name, row.schema_name, row.name] | join('.')) %}
        {% endfor %}
        {% if view not in visible %}
            {% do missing.append('This role cannot see ' ~ view ~ ': run `grant database role SNOWFLAKE.' ~ role ~ ' to role '
                ~ (target.role or 'YOUR_ROLE') ~ '`, or add ' ~ part ~ ' to lineage_account_usage_skip.') %}
        {% endif %}
    {% endfor %}
    {% if missing %}
        {% do lineage_graph.fail(missing | join(' ')) %}
    {% endif %}
{% endmacro %}


{# A var that is a list of texts. From env_var() it comes as one text, with commas. #}
{% macro text_list(name, default=[]) %}
    {% set value = var(name, default) %}
    {% if value is mapping or value is not iterable %}
        {% do lineage_graph.fail(name ~ ' must be a list, not ' ~ value ~ '.') %}
    {% endif %}
    {{ return((value.split(',') if value is string else value) | map('string') | map('trim') | select | list) }}
{% endmacro %}
