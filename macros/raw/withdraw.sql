{#
    A withdrawal is a row of lineage_raw_loads whose route is `withdraw`, and whose scope is the id of a load. That
    load then says nothing, but its content stays readable, since a later load with the same content stores none.
#}

{# Takes one load back, as if it had never been made. #}
{% macro lineage_withdraw(load_id) %}
    {% if execute %}
        {% set wanted = load_id | string | trim | lower %}
        {% set found = lineage_graph.listed_loads(2, wanted) if modules.re.fullmatch('[0-9a-f]{6,32}', wanted) else [] %}
        {% if found | length != 1 %}
            {% do lineage_graph.fail('The graph has ' ~ ('several loads whose ids begin with ' if found else 'no load with the id ')
                ~ lineage_graph.plain(wanted) ~ '. `lineage loads` or `dbt run-operation lineage_list_loads` lists the ids.',
                'ambiguous_name' if found else 'unknown_name') %}
        {% endif %}
        {% set load, writer = found[0], lineage_graph.other_writer() %}
        {% if writer %}
            {% do lineage_graph.fail('The graph belongs to target ' ~ lineage_graph.plain(writer) ~ '. Use that target.') %}
        {% endif %}
        {% if load.state == 'withdrawn' %}
            {% do print('Load ' ~ load.load_id ~ ' is withdrawn already.') %}
            {{ return('') }}
        {% endif %}
        {% do lineage_graph.prepare_raw_tables() %}
        {% do lineage_graph.complete_load(lineage_graph.new_load_id(), {
            'project': load.project, 'feed': load.feed, 'route': 'withdraw', 'scope': load.load_id, 'observed_at': lineage_graph.utc_now(),
        }) %}
        {% do adapter.commit() %}
        {% do print('Withdrew load ' ~ load.load_id ~ ' of ' ~ lineage_graph.plain(load.project) ~ lineage_graph.until_built() ~ '.'
            ~ (' Load again any of its events that were right, even if a later file had them too.' if load.feed == 'openlineage' else '')) %}
    {% endif %}
{% endmacro %}


{# The command builds the graph at once, and `dbt run-operation` does not. #}
{% macro until_built() %}
    {{ return(' as of the next build' if lineage_graph.has_host() else '') }}
{% endmacro %}


{# Prints the last loads, newest first. #}
{% macro lineage_list_loads(limit=20) %}
    {% if execute %}
        {% if not modules.re.fullmatch('[1-9][0-9]{0,8}', limit | string) %}
            {% do lineage_graph.fail(lineage_graph.argument('limit') ~ ' must be a whole number above 0, not ' ~ lineage_graph.plain(limit | string) ~ '.', 'bad_request') %}
        {% endif %}
        {% set layout = '{:<32}  {:<16}  {:<16}  {:<9}  {:<9}  {}' %}
        {% do print(layout.format('Id', 'Loaded (UTC)', 'Dated (UTC)', 'State', 'Route', 'Of')) %}
        {% for load in lineage_graph.listed_loads(limit) %}
            {% set subject = lineage_graph.plain([load.project, load.feed if load.feed != load.project else none, load.scope] | select | join(', ')) %}
            {% do print(layout.format(load.load_id, load.loaded, load.dated, load.state, load.route, subject)) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{% macro listed_loads(limit, id_start='') %}
    {% if not lineage_graph.is_built('lineage_raw_loads') %}
        {% do lineage_graph.fail('Nothing has been loaded into ' ~ lineage_graph.graph_location().schema ~ '.', 'no_graph') %}
    {% endif %}
    {% set query %}
        select
            loads.load_id, loads.project, loads.feed, loads.scope, loads.route,
            substr(cast(loads.loaded_at as varchar), 1, 16) as loaded,
            substr(cast(loads.observed_at as varchar), 1, 16) as dated,
            case when withdrawn.load_id is null then 'counts' else 'withdrawn' end as state
        from {{ lineage_graph.raw_table('loads') }} as loads
        left join ({{ lineage_graph.withdrawn_load_ids() }}) as withdrawn on loads.load_id = withdrawn.load_id
        where loads.route != 'withdraw' and loads.load_id like '{{ id_start }}%'
        order by loads.loaded_at desc, loads.load_id
        limit {{ limit }}
    {% endset %}
    {{ return(lineage_graph.fetch(query)) }}
{% endmacro %}


{% macro withdrawn_load_ids() -%}
    select distinct withdrawals.scope as load_id from {{ lineage_graph.raw_table('loads') }} as withdrawals where withdrawals.route = 'withdraw'
{%- endmacro %}


{# SQL for whether a row of lineage_raw_loads still counts. Raw.standing in store/raw.py says the same. #}
{% macro is_standing() -%}
    (route != 'withdraw' and load_id not in ({{ lineage_graph.withdrawn_load_ids() }}))
{%- endmacro %}


{# The loads whose content this build may read. `built` is lineage_loads. #}
{% macro readable_load_ids(built) -%}
    select loads.load_id from {{ built }} as loads union all {{ lineage_graph.withdrawn_load_ids() }}
{%- endmacro %}
