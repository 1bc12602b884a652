{# Replaces a table or a view in one step. #}
{% macro replace_relation(relation, query, indexes=[]) %}
    {% set existing = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {% if existing and existing.type != relation.type %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% call statement('main') -%}
        {{ adapter.dispatch('replace_relation', 'lineage_graph')(relation, query, indexes) }}
    {%- endcall %}
{% endmacro %}

{% macro default__replace_relation(relation, query, indexes) %}
    create or replace {{ relation.type }} {{ relation }} as
    {{ query }}
{% endmacro %}

{# Derived tables need no fail-safe storage, and BI users keep their grants. #}
{% macro snowflake__replace_relation(relation, query, indexes) %}
    {% if relation.is_view and config.persist_column_docs() and model.columns %}
    {# The documented way to describe a view's columns is to do so as it is made. #}
    create or replace view {{ relation }} (
        {%- for column in model.columns.values() %}
        {{ column.name }} comment {{ lineage_graph.text_literal(column.description) }}{{ ',' if not loop.last }}
        {%- endfor %}
    ) copy grants as
    select {{ model.columns | join(', ') }} from (
    {{ query }}
    ) as described
    {% else %}
    create or replace {{ 'transient table' if relation.is_table else 'view' }} {{ relation }} copy grants as
    {{ query }}
    {% endif %}
{% endmacro %}

{# Postgres has no `or replace` for tables, and is the one engine that needs indexes and statistics. #}
{% macro postgres__replace_relation(relation, query, indexes) %}
    {% set next = relation.incorporate(path={'identifier': relation.identifier ~ '__next'}) %}
    {# Closures sort and hash millions of rows, and compiling their queries takes longer than running them. #}
    set local work_mem = '128MB';
    set local jit = off;
    create {{ relation.type }} {{ next }} as
    {{ query }};
    drop {{ relation.type }} if exists {{ relation }} cascade;
    alter {{ relation.type }} {{ next }} rename to {{ relation.identifier }};
    {% for columns in indexes %}
        create index on {{ relation }} ({{ columns }});
    {% endfor %}
    {% if relation.is_table %}
        analyze {{ relation }};
    {% endif %}
{% endmacro %}


{# persist_docs() would first list the relation's columns, which costs as much as building a small model. #}
{% macro default__describe(relation) %}
    {% set comments %}
        {% if config.persist_relation_docs() %}
            comment on {{ relation.type }} {{ relation }} is {{ lineage_graph.text_literal(model.description) }};
        {% endif %}
        {% for column in model.columns.values() if config.persist_column_docs() %}
            comment on column {{ relation }}.{{ column.name }} is {{ lineage_graph.text_literal(column.description) }};
        {% endfor %}
    {% endset %}
    {% do lineage_graph.execute_sql(comments) if comments | trim %}
{% endmacro %}

{% macro snowflake__describe(relation) %}
    {% do persist_docs(relation, model, for_columns=relation.is_table) %}
{% endmacro %}


{# Runs a statement inside the model's transaction, where the engine has one. #}
{% macro execute_sql(sql) %}
    {% call statement('lineage_sql') %}{{ sql }}{% endcall %}
{% endmacro %}


{# A query's rows as dictionaries with lower-case keys. #}
{% macro fetch(query) %}
    {% set result = run_query(query) %}
    {% set names = result.column_names | map('lower') | list %}
    {% set rows = [] %}
    {% for row in result.rows %}
        {% do rows.append(dict(zip(names, row))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
