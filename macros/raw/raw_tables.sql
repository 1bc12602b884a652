{# The raw tables are sources, not models, so no flag or host config can make dbt drop them. #}

{% macro raw_table(name) %}
    {{ return(lineage_graph.graph_relation('lineage_raw_' ~ name)) }}
{% endmacro %}


{# Each raw table's column types, from models/raw/_raw.yml. #}
{% macro raw_definitions() %}
    {% set tables = {} %}
    {% for source in graph.sources.values() if source.package_name == 'lineage_graph' %}
        {% do tables.update({source.name: source.columns}) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{% macro create_raw_tables() %}
    {% for name, columns in lineage_graph.raw_definitions().items() %}
        {% do lineage_graph.create_if_missing(lineage_graph.raw_table(name), columns.values()) %}
    {% endfor %}
{% endmacro %}


{% macro create_if_missing(relation, columns) %}
    {% if not lineage_graph.is_built(relation.identifier) %}
        {% call statement('lineage_create') %}
            create table if not exists {{ relation }} (
                {%- for column in columns %}
                {{ column.name }} {{ lineage_graph.column_type(column.data_type) }}{{ ',' if not loop.last }}
                {%- endfor %}
            )
        {% endcall %}
        {% do adapter.cache_added(relation) %}
    {% endif %}
{% endmacro %}


{# Appends rows in statements far below Snowflake's limit of 1 MB, even at four bytes a character. #}
{% macro append_rows(name, rows, load_id) %}
    {% set batch = namespace(values=[], length=0) %}
    {% for row in rows %}
        {% set literals = [lineage_graph.text_literal(load_id)] %}
        {% for value in row.values() %}
            {% do literals.append('null' if value is none else value | lower if value is boolean or value is number
                else lineage_graph.text_literal(value)) %}
        {% endfor %}
        {% do batch.values.append('(' ~ literals | join(', ') ~ ')') %}
        {% set batch.length = batch.length + batch.values[-1] | length %}
        {% if batch.length > 100000 or loop.last %}
            {% do lineage_graph.execute_sql('insert into ' ~ lineage_graph.raw_table(name)
                ~ ' (load_id, ' ~ row.keys() | join(', ') ~ ') values\n' ~ batch.values | join(',\n')) %}
            {% set batch.values = [] %}
            {% set batch.length = 0 %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Those of the hashes that a completed load has stored. #}
{% macro stored_hashes(name, column, hashes) %}
    {% set stored = {} %}
    {% for some in hashes | batch(3000) %}
        {% set query %}
            select distinct {{ column }}
            from {{ lineage_graph.raw_table(name) }}
            where {{ column }} in ('{{ some | join("', '") }}')
                and load_id in (select load_id from {{ lineage_graph.raw_table('loads') }})
        {% endset %}
        {% do stored.update(dict.fromkeys(run_query(query).columns[0].values())) %}
    {% endfor %}
    {{ return(stored) }}
{% endmacro %}
