{#
    A raw table as the models read it: only from the loads that this build sees, and without the loader's own columns.
    Two loads may have stored a row. It comes once, except from edges and columns, which are too large to sort for each
    reader: a model that counts their rows must drop repeats itself.
#}
{% macro staged_rows(name) -%}
    {%- do source('lineage_raw', name) if not execute -%}
    (
        select {{ 'distinct' if name not in ['edges', 'columns'] }}
            {{ lineage_graph.staged_columns(name) | join(', ') }}
        from {{ lineage_graph.raw_table(name) }}
        where load_id in ({{ lineage_graph.readable_load_ids(lineage_graph.graph_relation('lineage_loads')) }})
    )
{%- endmacro %}


{% macro staged_columns(name) %}
    {% set columns = graph.sources['source.lineage_graph.lineage_raw.' ~ name].columns if execute else [] %}
    {{ return(columns | reject('in', ['load_id', 'summary', 'fingerprint', 'masked_query', 'ordinal']) | list) }}
{% endmacro %}
