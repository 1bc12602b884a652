{# The node that a name means. An unknown or ambiguous name is an error, never "no impact". #}
{% macro find_root(name, tables, may_be_new=false) %}
    {% set written = lineage_graph.split_name(name) %}
    {% set parts = written | map('first') | list or name.split('.') %}
    {% set found = lineage_graph.assets_named(parts | join('.'), tables) %}
    {% set holders = lineage_graph.assets_named(parts[:-1] | join('.'), tables) if parts | length > 1 else [] %}
    {% if holders | length > 1 and not found %}
        {% set holders = [lineage_graph.only_match(parts[:-1] | join('.'), written[:-1], holders)] %}
    {% endif %}
    {% set columns = lineage_graph.columns_of(holders, tables) %}
    {% for column in columns if column.name | lower == parts[-1] | lower %}
        {% do found.append(dict(column, tier=holders[0].tier)) %}
    {% endfor %}
    {% if found %}
        {{ return(lineage_graph.only_match(name, written, found)) }}
    {% endif %}
    {% if holders and (may_be_new or not columns) and holders[0].node_type in lineage_graph.table_types() %}
        {{ return(dict(holders[0], unknown_column=parts[-1])) }}
    {% endif %}
    {% set unknown = 'Nothing in the graph ' ~ ('was then' if tables.as_of else 'is') ~ ' named ' ~ lineage_graph.plain(name) ~ '.' %}
    {% set arrival = lineage_graph.later_arrival(parts, tables) if tables.as_of else '' %}
    {% if arrival %}
        {% do lineage_graph.fail(unknown ~ arrival, 'unknown_name') %}
    {% elif holders %}
        {% do lineage_graph.fail(holders[0].full_name ~ ' has no known column ' ~ lineage_graph.plain(parts[-1]) ~ '.'
            ~ lineage_graph.nearest(holders[0].full_name ~ '.' ~ parts[-1], (columns + lineage_graph.assets_named(name ~ ' (field)', tables)) | map(attribute='full_name'))
            ~ (' If it is new, load the artifacts of `dbt docs generate`.' if holders[0].node_type not in lineage_graph.bi_types() else ''), 'unknown_name') %}
    {% endif %}
    {% do lineage_graph.fail(unknown ~ lineage_graph.nearest(parts | join('.'), lineage_graph.similar_names(parts, tables)), 'unknown_name') %}
{% endmacro %}


{# The types of asset that have columns. #}
{% macro table_types() %}
    {{ return(['model', 'source', 'seed', 'snapshot', 'external', 'table', 'view', 'dataset']) }}
{% endmacro %}


{% macro assets_named(name, tables) %}
    {% set last_part = lineage_graph.plain_spelling(lineage_graph.text_literal(name.split('.')[-1])) %}
    {% set may_match %}
        {# Only to save work: every spelling ends as one of these does. #}
        {% for text in ['assets.node_id', 'resources.unique_id', 'resources.name', 'resources.full_name'] %}
        position({{ last_part }} in {{ lineage_graph.plain_spelling(text) }}) > 0 {{ 'or' if not loop.last }}
        {% endfor %}
    {% endset %}
    {% set is_wanted = 'spelling = ' ~ lineage_graph.plain_spelling(lineage_graph.text_literal(name)) %}
    {{ return(lineage_graph.ask(tables, lineage_graph.meanings_of_names(tables, may_match, is_wanted))) }}
{% endmacro %}


{# Each spelling, with the assets that it means. #}
{% macro meanings_of_names(tables, may_match='true', is_wanted='true') %}
    with candidates as (
        select
            assets.node_id, resources.unique_id, resources.node_type, resources.name, resources.full_name,
            resources.package_name, resources.is_latest_version, resources.feed
        from {{ tables.node_keys }} as assets
        left join {{ tables.resources }} as resources on assets.node_id = resources.node_id
        where assets.node_type != 'column' and ({{ may_match }})
    ),

    named as (
        select node_id, spelling, tier, min(tier) over (partition by spelling) as best_tier
        from ({{ lineage_graph.spellings_of('candidates') }}) as spellings
        where {{ is_wanted }}
    )

    select distinct
        node.node_key, node.node_id, node.unique_id, node.node_type, node.full_name, node.asset_key, named.tier, named.spelling
    from named
    inner join {{ tables.node_keys }} as node on named.node_id = node.node_id
    where named.tier = named.best_tier and node.node_type != 'column'
{% endmacro %}


{% macro columns_of(assets, tables) %}
    {% if not assets %}
        {{ return([]) }}
    {% endif %}
    {% set ids = lineage_graph.text_literals(assets | map(attribute='node_id') | list) %}
    {% set tables = lineage_graph.with_nodes(tables, 'node_id in (' ~ ids ~ ') or parent_node_id in (' ~ ids ~ ')') %}
    {% set query %}
        select
            node.node_key, node.node_id, node.unique_id, node.node_type, node.full_name, node.asset_key,
            substr(node.full_name, length(asset.full_name) + 2) as name
        from {{ tables.node_keys }} as node
        inner join {{ tables.node_keys }} as asset on node.asset_key = asset.node_key
        where node.node_type = 'column' and asset.node_id in ({{ ids }})
    {% endset %}
    {{ return(lineage_graph.ask(tables, query)) }}
{% endmacro %}


{# Ids that differ only in case are told apart by the last part, read as the engine would read it. #}
{% macro only_match(name, written, matches) %}
    {% set best = matches | selectattr('tier', 'eq', matches | map(attribute='tier') | min) | list %}
    {% set exact = best | selectattr('node_id', 'eq', name) | list %}
    {% if written and not exact and best | map(attribute='node_id') | map('replace', '"', '') | unique | list | length == 1 %}
        {% set ending = '.' ~ lineage_graph.id_part(written[-1][0], written[-1][1], target.type) %}
        {% for match in best if match.node_id.endswith(ending) %}
            {% do exact.append(match) %}
        {% endfor %}
    {% endif %}
    {% if (exact or best) | length > 1 %}
        {% set ids = best | map(attribute='node_id') | sort %}
        {% do lineage_graph.fail(lineage_graph.plain(name ~ ' is ambiguous. Use one of: ' ~ ids[:10] | join(', ')) ~ '.', 'ambiguous_name') %}
    {% endif %}
    {{ return((exact or best)[0]) }}
{% endmacro %}


{# Every asset, and the columns that have the name's last part. #}
{% macro similar_names(parts, tables) %}
    {% set tables = lineage_graph.with_nodes(tables, 'true') %}
    {% set ending = 'lower(' ~ lineage_graph.text_literal('.' ~ parts[-1]) ~ ')' %}
    {% set query %}
        select full_name from {{ tables.resources }} where node_type != 'test'
        union
        select full_name from {{ tables.node_keys }}
        where node_type = 'external' or (node_type = 'column' and lower(right(full_name, length({{ ending }}))) = {{ ending }})
    {% endset %}
    {{ return(lineage_graph.ask(tables, query) | map(attribute='full_name') | list) }}
{% endmacro %}


{# A sentence with the names that share the most pairs of letters with `name`. #}
{% macro nearest(name, candidates) %}
    {% set pairs = set(modules.re.findall('(?s)(?=(..))', '.' ~ name | lower ~ '.')) %}
    {% set scored = [] %}
    {% for candidate in candidates %}
        {% set theirs = set(modules.re.findall('(?s)(?=(..))', '.' ~ candidate | lower ~ '.')) %}
        {% do scored.append((-(pairs.intersection(theirs) | length) / (pairs.union(theirs) | length), candidate)) %}
    {% endfor %}
    {% set best = (scored | sort)[:3] | map('last') | join(', ') %}
    {{ return(' Nearest: ' ~ lineage_graph.plain(best) ~ '.' if best else '') }}
{% endmacro %}
