-- One row per period in which dbt or the tags seed put a tag on a node, or said that it clears one.
-- A column that the graph has never known gets the id that it would have, so that its tag still shows.
with from_dbt as ({{ lineage_graph.annotation_periods(ref('lineage_member_spans')) }}),

from_seed as (
    select
        seed_rows.project,
        seed_rows.entry_hash,
        matches.node_id as asset_id,
        case when seed_rows.target is null or matches.side = 'target' then seed_rows.column_name end as column_name,
        seed_rows.status as kind,
        seed_rows.kind as tag,
        matches.is_glob,
        rank() over (partition by seed_rows.project, seed_rows.entry_hash order by matches.side) as place,
        {{ lineage_graph.common_period('seed_rows', 'matches') }}
    from {{ ref('lineage_seed_row_history') }} as seed_rows
    inner join {{ ref('lineage_seed_row_matches') }} as matches
        on
            seed_rows.project = matches.project
            and seed_rows.entry_hash = matches.entry_hash
            and {{ lineage_graph.at_the_same_time('seed_rows', 'matches') }}
    where seed_rows.seed = 'tags'
),

written as (
    select
        project,
        cast(null as varchar) as entry_hash,
        asset_id,
        column_name,
        kind,
        body as tag,
        false as is_glob,
        valid_from,
        valid_until
    from from_dbt
    where kind not in ('description', 'title')

    union all

    select
        project,
        entry_hash,
        asset_id,
        column_name,
        kind,
        tag,
        coalesce(column_name like '%*%' or column_name like '%?%' or (is_glob and column_name is not null), false)
            as is_glob,
        valid_from,
        valid_until
    from from_seed
    where place = 1
),

known as (
    select
        parent_node_id as asset_id,
        node_id,
        name,
        {{ lineage_graph.plain_spelling('name') }} as spelling,
        valid_from,
        coalesce(valid_to, {{ lineage_graph.end_of_time() }}) as valid_until
    from {{ ref('lineage_nodes_history') }}
    where
        node_type = 'column'
        and parent_node_id in (
            select written.asset_id from written
            where written.column_name is not null
        )
),

-- A tag on a field of a struct is one on its column. A field that clears one says nothing of the others.
{% set spelling = lineage_graph.plain_spelling('written.column_name') %}
named as (
    select
        written.*,
        known.node_id as known_id,
        rank() over (
            partition by written.asset_id, written.column_name, written.kind
            order by
                case when known.spelling = {{ spelling }} then 0 else 1 end,
                known.valid_until desc,
                case when known.name = replace(written.column_name, '"', '') or written.kind = 'tag' then 0 else 1 end
        ) as place
    from written
    left join known
        on
            written.asset_id = known.asset_id
            and {{ lineage_graph.before_first_dot('known.spelling') }} = {{ lineage_graph.before_first_dot(spelling) }}
            and (known.spelling = {{ spelling }} or (written.kind = 'tag' and known.spelling not like '%.%'))
    where not written.is_glob
),

placed as (
    select
        project,
        entry_hash,
        asset_id,
        coalesce(known_id, {{ lineage_graph.presumed_column_id('asset_id', 'column_name') }}, asset_id) as node_id,
        kind,
        tag,
        valid_from,
        valid_until
    from named
    where place = 1

    union all

    select
        written.project,
        written.entry_hash,
        written.asset_id,
        known.node_id,
        written.kind,
        written.tag,
        {{ lineage_graph.common_period('written', 'known') }}
    from written
    inner join known
        on
            written.asset_id = known.asset_id
            and known.spelling like {{ lineage_graph.glob_pattern(spelling) }}
            and {{ lineage_graph.at_the_same_time('written', 'known') }}
    where written.is_glob
),

statements as (
    {{ lineage_graph.merged_periods('placed', ['project', 'entry_hash', 'asset_id', 'node_id', 'kind', 'tag']) }}
)

select * from statements
