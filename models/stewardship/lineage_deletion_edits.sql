-- One row per candidate and thing that must go with it or be edited first. Only its direct readers are named.
{{ config(materialized='lineage_view') }}

with candidates as (
    select * from {{ ref('lineage_dead_nodes') }}
    where action is not null
),

dead_columns as (
    select * from candidates
    where node_key != asset_key
),

edges as (
    select * from {{ ref('lineage_keyed_edges') }}
),

readers as (
    select * from ({{ lineage_graph.readers_of_columns('dead_columns', 'edges') }}) as of_columns

    union all

    select
        edges.from_key as node_key,
        edges.to_key as reader_key,
        false as is_opaque
    from edges
    inner join candidates on edges.from_key = candidates.node_key
    where edges.edge_type = 'depends_on'
),

of_readers as (
    select
        readers.node_key,
        case
            when reader.node_type = 'test' and readers.is_opaque then 'opaque_test'
            when reader.node_type in ('test', 'analysis') then reader.node_type
            when reader.bi_type is not null then 'bi'
            else 'first'
        end as edit,
        readers.reader_key as other_key
    from readers
    inner join {{ ref('lineage_assets') }} as reader on readers.reader_key = reader.node_key
    left join {{ ref('lineage_dead_nodes') }} as dead on readers.reader_key = dead.node_key
    where reader.node_type = 'test' or dead.node_key is not null
),

of_computed as (
    select
        edges.from_key as node_key,
        case when computed.action = 'follows' then 'copy' else 'first' end as edit,
        edges.to_key as other_key
    from edges
    inner join dead_columns on edges.from_key = dead_columns.node_key
    inner join {{ ref('lineage_dead_nodes') }} as computed on edges.to_key = computed.node_key
    where edges.edge_type = 'value'
),

-- A column has one `required` edge to a reader, so a name in its SQL hides one in its unit tests.
unit_tested as (
    select distinct to_key from edges
    where edge_type = 'required' and detail = 'unit test'
),

of_unit_tests as (
    select
        edges.from_key as node_key,
        'unit_test' as edit,
        edges.to_key as other_key
    from edges
    inner join dead_columns on edges.from_key = dead_columns.node_key
    inner join unit_tested on edges.to_key = unit_tested.to_key
    inner join {{ ref('lineage_used_assets') }} as used on edges.to_key = used.node_key
    where edges.edge_type = 'required'
),

computed as (
    select distinct to_key from edges
    where edge_type = 'value'
),

-- Only the rows of these are used, and at most some constants.
emptied as (
    select node.asset_key
    from {{ ref('lineage_node_keys') }} as node
    left join dead_columns on node.node_key = dead_columns.node_key
    left join computed on node.node_key = computed.to_key
    where node.node_type = 'column'
    group by node.asset_key
    having
        count(dead_columns.node_key) = count(*)
        or min(case when computed.to_key is not null then coalesce(dead_columns.node_key, 0) end) > 0
),

described as (
    select
        candidates.*,
        traits.node_type,
        traits.has_contract,
        traits.is_incremental,
        traits.is_declared_as_source,
        traits.is_described,
        candidates.node_key != candidates.asset_key as is_column,
        emptied.asset_key is not null as is_emptied,
        unit_tested.to_key is not null as is_unit_tested
    from candidates
    inner join {{ ref('lineage_table_traits') }} as traits on candidates.asset_key = traits.node_key
    left join emptied on candidates.asset_key = emptied.asset_key
    left join unit_tested on candidates.asset_key = unit_tested.to_key
),

edits as (
    {% for edit, condition in {
        'contract': 'is_column and has_contract',
        'full_refresh': 'is_column and is_incremental',
        'stored_column': "is_column and node_type = 'snapshot'",
        'last_column': 'is_emptied',
        'unit_test': 'not is_column and is_unit_tested',
        'source': "not is_column and is_declared_as_source and node_type != 'source'",
        'yaml': 'not is_column and is_described',
    }.items() %}
        select
            node_key,
            '{{ edit }}' as edit,
            asset_key as other_key
        from described
        where {{ condition }}
        union all
    {% endfor %}

    select
        candidates.node_key,
        'job' as edit,
        edges.from_key as other_key
    from candidates
    inner join edges on candidates.node_key = edges.to_key
    where edges.edge_type = 'writes' and candidates.action = 'delete'

    union all

    select
        dead_columns.node_key,
        'yaml' as edit,
        dead_columns.node_key as other_key
    from dead_columns
    inner join {{ ref('lineage_node_keys') }} as node on dead_columns.node_key = node.node_key
    inner join {{ ref('lineage_descriptions') }} as descriptions on node.node_id = descriptions.node_id
    where not descriptions.is_inherited

    union all
    select * from of_readers
    union all
    select * from of_computed
    union all
    select * from of_unit_tests
)

select distinct
    edits.node_key,
    edits.edit,
    other.node_id as other_id,
    other.full_name as other_name,
    other_asset.file_path as other_file_path
from edits
inner join {{ ref('lineage_node_keys') }} as other on edits.other_key = other.node_key
inner join {{ ref('lineage_assets') }} as other_asset on other.asset_key = other_asset.node_key
