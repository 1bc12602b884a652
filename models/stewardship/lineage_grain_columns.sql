-- One row per column that may decide the rows of its own table, as under `select distinct` or `group by all`.
-- The edges only say so of its inputs. Taking it out could change the rows, even if nothing reads it.
with row_edges as (
    select
        from_key,
        to_key,
        max(case when detail like '%distinct%' or detail like '%set operation%' then 1 else 0 end) as dedupes,
        max(case when detail like '%group%' or detail like '%limit%' then 1 else 0 end) as groups_or_limits
    from {{ ref('lineage_keyed_edges') }}
    where edge_type = 'rows'
    group by from_key, to_key
),

shaped_tables as (
    select
        to_key as asset_key,
        max(dedupes) as dedupes,
        max(groups_or_limits) as groups_or_limits
    from row_edges
    group by to_key
),

inputs as (
    select
        edges.to_key as node_key,
        max(row_edges.dedupes + row_edges.groups_or_limits) > 0 as has_key,
        -- Such as the row number of `qualify`.
        count(row_edges.to_key) = count(*)
        and max(case when edges.detail in ('transformed', 'aggregated') then 1 else 0 end) = 1 as may_be_condition,
        max(case when edges.detail = 'merged' then 1 else 0 end) = 1 as is_merged,
        max(case when edges.detail = 'aggregated' then 1 else 0 end) = 1 as is_aggregated
    from {{ ref('lineage_keyed_edges') }} as edges
    left join row_edges on edges.from_key = row_edges.from_key and edges.to_asset_key = row_edges.to_key
    where edges.edge_type = 'value'
    group by edges.to_key
),

counts as (
    select node_id from {{ ref('lineage_nodes_history') }}
    where valid_to is null and lower(expression) in ('count(*)', 'count(1)', 'count_star()')
),

-- A list of constants leaves no edge, but its rows multiply the table's.
expansions as (
    select node_id from {{ ref('lineage_nodes_history') }}
    where
        valid_to is null
        and (
            {% for function in ['unnest', 'explode', 'generate_series'] %}
                position('{{ function }}(' in lower(expression)) > 0 {{ 'or' if not loop.last }}
            {% endfor %}
        )
),

all_columns as (
    select
        node.node_key,
        node.asset_key,
        coalesce(inputs.is_aggregated, counts.node_id is not null) as is_total,
        inputs.node_key is null and counts.node_id is null as is_constant,
        inputs.node_key is null and expansions.node_id is not null as makes_rows
    from {{ ref('lineage_node_keys') }} as node
    left join inputs on node.node_key = inputs.node_key
    left join counts on node.node_id = counts.node_id
    left join expansions on node.node_id = expansions.node_id
    where node.node_type = 'column'
),

-- `select 'all' as label, sum(a) from t` has one row only for as long as it has a total.
labelled_totals as (
    select asset_key from all_columns
    group by asset_key
    having count(case when is_constant then 1 end) > 0 and count(case when not (is_total or is_constant) then 1 end) = 0
)

select all_columns.node_key
from all_columns
left join labelled_totals on all_columns.asset_key = labelled_totals.asset_key
where all_columns.makes_rows or (all_columns.is_total and labelled_totals.asset_key is not null)

union

select node.node_key
from {{ ref('lineage_node_keys') }} as node
inner join shaped_tables on node.asset_key = shaped_tables.asset_key
left join inputs on node.node_key = inputs.node_key
left join counts on node.node_id = counts.node_id
where
    node.node_type = 'column'
    and (
        inputs.has_key
        or inputs.may_be_condition
        -- A constant leaves no edge, but may be what tells the branches of a union apart.
        or (shaped_tables.dedupes = 1 and coalesce(inputs.is_merged, true))
        or (shaped_tables.groups_or_limits = 1 and inputs.node_key is null and counts.node_id is null)
    )
