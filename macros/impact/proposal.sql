{# A proposal is what a branch does to a project. scripts/lineage_graph/diff/proposal.py describes its fields. #}
{% macro with_proposal(proposal, tables) %}
    {% set found = proposal.get('found', []) %}
    {% set proposal = lineage_graph.with_dashboards_kept(proposal, tables) %}
    {% set nodes = lineage_graph.nodes_by_id((proposal.changes + found) | map(attribute='node_id') | list
        + proposal.changes | map(attribute='asset_id') | select | list, tables) %}
    {% set changes = [] %}
    {% for each in proposal.changes %}
        {# A column that the graph does not know stands for its table, as a doubt. #}
        {% set node = nodes.get(each.node_id) or nodes.get(each.get('asset_id')) or {} %}
        {% set is_stand_in = node and node.node_id != each.node_id and each.change != 'add' and each.effect != 'reorder' %}
        {% set change = dict(node, name=node.get('full_name'), effect=each.change if each.change != 'new' else none) %}
        {% do change.update(each) %}
        {% do changes.append(dict(change, node_id=node.get('node_id', each.node_id), own_id=each.node_id, is_unsure=each.is_unsure or is_stand_in)) %}
    {% endfor %}
    {% for each in found %}
        {% do changes.append(dict(nodes.get(each.node_id) or each, name=each.name, finding=each, is_hidden=true, effect=none)) %}
    {% endfor %}
    {{ return((changes, dict(tables, proposal=proposal))) }}
{% endmacro %}


{# A branch may edit or delete an exposure, but the BI tool's dashboard that is one node with it stays as it is. #}
{% macro with_dashboards_kept(proposal, tables) %}
    {% set removed, edited = proposal.get('removed', []), proposal.get('edited', []) %}
    {% if 'view_counts' not in tables or not (removed or edited) %}
        {{ return(proposal) }}
    {% endif %}
    {% set query = 'select node_id from ' ~ tables.assets ~ " where node_type = 'exposure' and bi_type is not null" %}
    {% set kept = lineage_graph.ask(tables, query) | map(attribute='node_id') | list %}
    {{ return(dict(proposal, removed=removed | reject('in', kept) | list, edited=edited | reject('in', kept) | list)) }}
{% endmacro %}


{% macro nodes_by_id(node_ids, tables) %}
    {% set nodes = {} %}
    {% for some in node_ids | unique(case_sensitive=true) | batch(2000) %}
        {% set query %}
            select node.*, assets.file_path
            from {{ tables.node_keys }} as node
            inner join {{ tables.assets }} as assets on node.asset_key = assets.node_key
            where node.node_id in ({{ lineage_graph.text_literals(some) }})
        {% endset %}
        {% for row in lineage_graph.ask(tables, query) %}
            {% do nodes.update({row.node_id: row}) %}
        {% endfor %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}


{# The graph's hits, less those that the branch has repaired, and with those that only its own SQL shows. #}
{% macro proposed_hits(hits, changes, tables) %}
    {% set proposal, found, freed = tables.proposal, ['(-1, -1, 0)'], [] %}
    {% set ranks = lineage_graph.verdict_ranks() %}
    {% for change in changes %}
        {% do found.extend(['(%d, %d, %d)' % (loop.index0, change.node_key, ranks[change.finding.verdict])] if change.finding and change.node_key else []) %}
    {% endfor %}
    {% set gone = dict.fromkeys(changes | selectattr('effect', 'in', ['drop', 'rename']) | map(attribute='node_id')) %}
    {% for table_id, reader_id in proposal.get('freed', []) if table_id in gone %}
        {% do freed.append(table_id ~ ' ' ~ reader_id) %}
    {% endfor %}
    with found as (select * from (values {{ found | join(', ') }}) as listed (change_key, asset_key, verdict)),

    followed as ({{ lineage_graph.followed_renames(changes, tables) }}),

    kept as (
        select hit.*
        from {{ hits }} as hit
        inner join (select distinct change_key, effect, is_unsure from changes) as changed on hit.change_key = changed.change_key
        inner join {{ tables.node_keys }} as via on hit.via_key = via.node_key
        inner join {{ tables.node_keys }} as via_asset on via.asset_key = via_asset.node_key
        inner join {{ tables.node_keys }} as origin on hit.origin_key = origin.node_key
        left join (select distinct asset_key, verdict from found) as confirmed
            on hit.origin_key = confirmed.asset_key and hit.verdict = confirmed.verdict
        left join followed on hit.change_key = followed.change_key
        where case
            when {{ lineage_graph.is_among('origin.node_id', proposal.removed) }} then false
            when followed.change_key is not null and {{ lineage_graph.is_change_of_data('hit.verdict') }} then false
            when changed.effect = 'retype' and {{ lineage_graph.is_among('origin.node_id', proposal.get('bound')) }}
                then confirmed.asset_key is not null and hit.verdict = {{ ranks.type_changes }}
            when changed.is_unsure and changed.effect = 'rename' and via.node_type != 'column'
                then not {{ lineage_graph.is_among("via.node_id || ' ' || origin.node_id", freed) }}
            when changed.effect = 'reorder' then not {{ lineage_graph.is_among('origin.node_id', proposal.reread) }}
            when changed.is_unsure or confirmed.asset_key is not null then true
            when changed.effect = 'add' then not {{ lineage_graph.is_among('origin.node_id', proposal.reread) }}
            when changed.effect = 'retype' and {{ lineage_graph.is_among('via_asset.node_id', proposal.get('bound')) }}
                and not {{ lineage_graph.is_among('via.node_id', proposal.get('retyped')) }} then false
            when changed.effect = 'retype' then hit.verdict != {{ ranks.breaks }} or not {{ lineage_graph.is_among('origin.node_id', proposal.recontracted) }}
            when changed.effect not in ('drop', 'rename') then true
            when via.node_type != 'column' then not {{ lineage_graph.is_among("via.node_id || ' ' || origin.node_id", freed) }}
            else not {{ lineage_graph.is_among('origin.node_id', proposal.edited) }} and (
                {{ lineage_graph.is_among('via.node_id', proposal.lost) }}
                or not {{ lineage_graph.is_among('via_asset.node_id', proposal.reread) }}
            )
        end
    )

    select * from kept

    union all

    select
        found.change_key, found.asset_key, found.asset_key, found.asset_key, found.verdict,
        case when found.verdict = {{ ranks.blocked }} then found.verdict else {{ lineage_graph.below_a_failure('found.verdict') }} end,
        0, {{ lineage_graph.evidence_ranks().parsed }}, found.asset_key, 'asset'
    from found
    left join kept on found.asset_key = kept.asset_key and found.verdict = kept.verdict
    where found.change_key >= 0 and kept.asset_key is null
{% endmacro %}


{#
    The renames that change no data by themselves. Whatever uses such a column names it, and so either fails, with all
    below it, or was edited, and has its own changes. And `*` takes it only to models whose SQL was compared.
#}
{% macro followed_renames(changes, tables) %}
    {% set listed = [] %}
    {% for change in changes %}
        {% do listed.extend(['(%d, %d)' % (loop.index0, change.node_key)] if change.keeps_values and change.node_key and not change.is_unsure else []) %}
    {% endfor %}
    {% if not listed %}
    select -1 as change_key
    {% else %}
    with renames as (select * from (values {{ listed | join(', ') }}) as listed (change_key, node_key)),

    carried as (
        select change_key, node_key from renames
        union all
        select renames.change_key, pair.node_key
        from renames
        inner join {{ tables.star_closure }} as pair on renames.node_key = pair.root_key
    )

    select change_key from renames

    except

    select carried.change_key
    from carried
    inner join {{ tables.keyed_edges }} as edge on carried.node_key = edge.from_key
    inner join {{ tables.node_keys }} as reader on edge.to_asset_key = reader.node_key
    group by carried.change_key, carried.node_key, reader.node_key
    having min(case when edge.is_star and {{ lineage_graph.is_among('reader.node_id', tables.proposal.reread) }} then 1 else 0 end) = 0
        and max(case when edge.edge_type = 'required' and edge.drop_group is null then 1 else 0 end) = 0
    {% endif %}
{% endmacro %}


{% macro is_among(expression, texts) -%}
    {{ '(' ~ expression ~ ' in (' ~ lineage_graph.text_literals(texts) ~ '))' if texts else 'false' }}
{%- endmacro %}


{# What the branch adds is not in the graph, so its verdicts come from the proposal alone. #}
{% macro rows_of_new_nodes(changes) %}
    {% set rows = [] %}
    {% for change in changes if change.finding and not change.node_key %}
        {% do rows.append(dict(
            change.finding, full_name=change.name, root=change, is_blocked=change.finding.verdict == 'blocked', hops=0,
            criticality='low', owner=none, evidence='parsed', route_ids=[], route_names=[],
            strength=lineage_graph.verdict_ranks()[change.finding.verdict],
        )) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
