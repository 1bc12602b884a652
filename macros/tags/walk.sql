{#
    Tags travel level by level on every engine, so that a route is dropped as soon as a better one covers its period.
    Each row of a walk says that a node had a tag from an origin, during the time that all steps of one route held.
#}

{# Adds the levels after the origins, until one is empty. #}
{% macro complete_tag_walks(model, suffix='') %}
    {% set steps, gates = lineage_graph.graph_relation('lineage_tag_steps'), lineage_graph.graph_relation('lineage_tag_gates') %}
    {% for hops in range(lineage_graph.max_hops() + 2) %}
        {% set latest = 'select count(*) from ' ~ model.relation ~ ' where hops = ' ~ hops %}
        {% if not run_query(lineage_graph.with_suffix(latest, suffix)).rows[0][0] %}
            {% break %}
        {% endif %}
        {% do lineage_graph.require_within_cap(hops) %}
        {% set level = lineage_graph.next_tag_level(model.relation, steps, gates, hops) %}
        {% do lineage_graph.execute_sql(lineage_graph.with_suffix('insert into ' ~ model.relation ~ level, suffix)) %}
    {% endfor %}
{% endmacro %}


{#
    The rows one hop past `hops`. The relations have the columns of lineage_tag_walks, lineage_tag_steps and
    lineage_tag_gates. A certain route is added even where a guess came first.
#}
{% macro next_tag_level(reached, steps, gates, hops) %}
    {% set guessed = lineage_graph.evidence_ranks().inferred %}
    with arrivals as (
        {% for start, step_type in [('node_id', 'value'), ('asset_id', 'doubt')] %}
        select
            frontier.origin_node_id,
            frontier.tag,
            step.to_node_id as node_id,
            step.to_asset_id as asset_id,
            step.step_type,
            greatest(frontier.evidence_rank, step.evidence_rank) as evidence_rank,
            frontier.node_id as previous_node_id,
            {{ lineage_graph.common_period('frontier', 'step') }}
        from {{ reached }} as frontier
        inner join {{ steps }} as step
            on frontier.{{ start }} = step.from_node_id and {{ lineage_graph.at_the_same_time('frontier', 'step') }}
        where frontier.hops = {{ hops }} and step.step_type = '{{ step_type }}'
        {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    grouped as (
        select
            origin_node_id, tag, node_id, asset_id, step_type, evidence_rank, valid_from, valid_until,
            min({{ lineage_graph.in_byte_order('previous_node_id') }}) as previous_node_id
        from arrivals
        group by origin_node_id, tag, node_id, asset_id, step_type, evidence_rank, valid_from, valid_until
    ),

    {# Most doubts last from a deploy to the next load. History would be swamped by what lies below those that ended. #}
    spread as (
        select
            doubted.origin_node_id,
            doubted.tag,
            coalesce(part.to_node_id, doubted.node_id) as node_id,
            doubted.asset_id,
            doubted.evidence_rank,
            doubted.previous_node_id,
            greatest(doubted.valid_from, coalesce(part.valid_from, doubted.valid_from)) as valid_from,
            doubted.valid_until
        from grouped as doubted
        left join {{ steps }} as part
            on case when doubted.step_type = 'doubt' and doubted.valid_until = {{ lineage_graph.end_of_time() }} then doubted.asset_id end = part.from_node_id
            and part.step_type = 'part'
    ),

    passed as ({{ lineage_graph.through_gates('spread', gates) }}),

    ranked as (
        select
            passed.*,
            row_number() over (
                partition by passed.origin_node_id, passed.tag, passed.node_id, passed.valid_from, passed.valid_until
                order by passed.evidence_rank, {{ lineage_graph.in_byte_order('passed.previous_node_id') }}
            ) as place
        from passed
        left join {{ reached }} as known
            on passed.origin_node_id = known.origin_node_id and passed.tag = known.tag and passed.node_id = known.node_id
            and known.valid_from <= passed.valid_from and known.valid_until >= passed.valid_until
            and (known.evidence_rank < {{ guessed }} or passed.evidence_rank = {{ guessed }})
        where known.node_id is null
    )

    select origin_node_id, tag, node_id, asset_id, {{ hops + 1 }} as hops, evidence_rank, previous_node_id, valid_from, valid_until
    from ranked
    where place = 1
{% endmacro %}


{# The arrivals, less the times at which their node, or its asset, cleared the tag. #}
{% macro through_gates(arrivals, gates) %}
    select * from (
        select
            arrived.origin_node_id,
            arrived.tag,
            arrived.node_id,
            arrived.asset_id,
            arrived.evidence_rank,
            arrived.previous_node_id,
            {% for bound, tightest in [('valid_from', 'greatest'), ('valid_until', 'least')] %}
            {{ tightest }}(
                arrived.{{ bound }}, coalesce(own.{{ bound }}, arrived.{{ bound }}), coalesce(whole.{{ bound }}, arrived.{{ bound }})
            ) as {{ bound }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ arrivals }} as arrived
        left join {{ gates }} as own on arrived.node_id = own.node_id and arrived.tag = own.tag
        left join {{ gates }} as whole on arrived.asset_id = whole.node_id and arrived.tag = whole.tag
    ) as narrowed
    where valid_from < valid_until
{% endmacro %}


{# SQL for whether a name means a tag. `classification` means classification:secret too, and `*` every tag. #}
{% macro means_tag(name, tag) -%}
    ({{ name }} in ({{ tag }}, '*') or substr({{ tag }}, 1, length({{ name }}) + 1) = {{ name }} || ':')
{%- endmacro %}
