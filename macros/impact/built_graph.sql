{# The graph that a report reads, as ask() takes it. Refuses a half-built graph. #}
{% macro built_graph() %}
    {% set schema = lineage_graph.graph_location().schema %}
    {% if not lineage_graph.is_built('lineage_builds') %}
        {% do lineage_graph.fail('No graph has been built in ' ~ schema ~ '. Run `dbt run` or `lineage refresh`, '
            ~ 'or point ' ~ lineage_graph.argument('lineage_schema') ~ ' at an existing graph.', 'no_graph') %}
    {% endif %}
    {% do lineage_graph.stored_format() %}
    {% set ledger = lineage_graph.read_ledger() %}
    {# The first release, building over a later one, leaves the rows of the models that it does not know. #}
    {% set rows = ledger.values() | rejectattr('definition') | list if 'lineage_links' in ledger else ledger.values() | list %}
    {% set names, counts = rows | map(attribute='model_name') | list, rows | map(attribute='loads_covered') | unique | list %}
    {% set covered = counts[0] | int if counts | length == 1 and counts[0] is not none else none %}
    {% if covered is none %}
        {% do lineage_graph.fail('The graph in ' ~ schema ~ ' is half built, so its answers could be wrong. '
            ~ 'Run `dbt run --select tag:lineage` or `lineage refresh`.', 'no_graph') %}
    {% endif %}
    {% set loads = run_query('select count(*) from ' ~ lineage_graph.raw_table('loads')).rows[0][0] %}
    {% set tables = {'waiting_loads': loads | int - covered, 'as_of': none, 'ctes': []} %}
    {% for name in names %}
        {% do tables.update({name.replace('lineage_', '', 1): lineage_graph.graph_relation(name)}) %}
    {% endfor %}
    {% do lineage_graph.add_first_layout(tables) if 'lineage_links' in ledger %}
    {% do tables.update(
        assets_above=tables.asset_closure,
        seed_rows='(' ~ lineage_graph.periods_as_of(tables.seed_row_history) ~ ')',
        matches='(' ~ lineage_graph.periods_as_of(tables.seed_row_matches) ~ ')',
    ) %}
    {{ return(tables) }}
{% endmacro %}
