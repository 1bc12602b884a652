{#
    One row per object that a statement depends on. A base object counts only where the graph could not reach it from
    a direct one: behind a function, a stream, a temporary view, or a view whose definition is not known.
#}
{% macro usage_inputs() %}
    with objects as (select * from {{ lineage_graph.scratch('objects') }}),

    beneath as (select * from {{ lineage_graph.scratch('beneath') }}),

    direct as (select * from objects where side = 'direct'),

    veiled as (
        select distinct direct.statement_id
        from direct
        left join (select distinct view_id from beneath) as views on direct.object_key = views.view_id
        where not direct.is_relation or (direct.domain like '%VIEW' and views.view_id is null)
    ),

    explained as (
        select statement_id, object_key from direct
        union
        select direct.statement_id, beneath.node_id
        from direct
        inner join beneath on direct.object_key = beneath.view_id
        where direct.domain like '%VIEW'
        union
        -- What was cut from the base objects alone lies behind the direct ones.
        select direct.statement_id, cut.object_key
        from direct
        inner join objects as cut on direct.statement_id = cut.statement_id and cut.domain = 'TRUNCATED'
    ),

    -- An incremental model is built through a temporary view, which hides the views that it refs.
    behind_refs as (
        select built.unique_id, beneath.node_id
        from {{ lineage_graph.scratch('dbt_nodes') }} as built
        inner join beneath on built.parent_id = beneath.view_id
        except
        select unique_id, parent_id from {{ lineage_graph.scratch('dbt_nodes') }}
    ),

    inputs as (
        select * from direct
        union all
        select base.*
        from objects as base
        inner join {{ lineage_graph.scratch('statements') }} as statements on base.statement_id = statements.statement_id
        left join veiled on base.statement_id = veiled.statement_id
        left join explained on base.statement_id = explained.statement_id and base.object_key = explained.object_key
        left join behind_refs on statements.dbt_id = behind_refs.unique_id and base.object_key = behind_refs.node_id
        where base.side = 'base'
            and (veiled.statement_id is not null or explained.statement_id is null)
            and behind_refs.node_id is null
    )

    select *
    from inputs
    where (is_relation or domain = 'TRUNCATED') and not {{ lineage_graph.is_ignored_relation('node_id') }}
{% endmacro %}


{% macro usage_view_parents() %}
    select cast(to_id as varchar) as view_id, cast(from_id as varchar) as node_id
    from {{ lineage_graph.production_dependencies() }} as views
    union
    select node_id, parent_id
    from {{ lineage_graph.scratch('dbt_nodes') }}
    where materialized in ('view', 'ephemeral') and parent_id is not null
{% endmacro %}


{% macro usage_view_grandparents() %}
    select near.view_id, far.node_id
    from {{ lineage_graph.scratch('beneath') }} as near
    inner join {{ lineage_graph.scratch('beneath') }} as far on near.node_id = far.view_id
{% endmacro %}
