{# What `accept` means, as names and ids in lower case. A name that fits nothing is an error, since it may be a typo. #}
{% macro accepted_names(names, tables) %}
    {% set accepted = [] %}
    {% for name in names if name %}
        {% set written = lineage_graph.split_name(name) %}
        {% set plain = written | map('first') | join('.') or name %}
        {% set exact, matches = lineage_graph.is_written_somewhere(name, tables), lineage_graph.assets_named(plain, tables) %}
        {% set proposed = lineage_graph.proposed_ids(name, plain, tables.proposal or {}) %}
        {% if matches and (matches | length == 1 or not exact) %}
            {% do accepted.append(lineage_graph.only_match(name, written, matches).node_id) %}
        {% elif proposed and not exact %}
            {% do accepted.extend(proposed) %}
        {% elif not exact %}
            {% do lineage_graph.require_column(name, plain, tables) %}
        {% endif %}
        {% do accepted.append(name) %}
    {% endfor %}
    {{ return(accepted | map('lower') | list) }}
{% endmacro %}


{# As a report prints it: a node's full name or one of its ids, or a links row's unknown reader. #}
{% macro is_written_somewhere(name, tables) %}
    {% set tables, wanted = lineage_graph.with_nodes(tables, 'true'), 'lower(' ~ lineage_graph.text_literal(name) ~ ')' %}
    {% set query %}
        select 1 as is_found from {{ tables.node_keys }} where {{ wanted }} in (lower(full_name), lower(node_id), lower(unique_id))
        union all
        select 1 from {{ tables.seed_rows }} as seed_rows where seed = 'links' and lower(target) = {{ wanted }}
    {% endset %}
    {{ return(lineage_graph.ask(tables, query) | length > 0) }}
{% endmacro %}


{# What only the branch has is in no table, so spellings_of() cannot be asked. These are its spellings. #}
{% macro proposed_ids(name, plain, proposal) %}
    {% set ids = [] %}
    {% for each in lineage_graph.proposed_items(proposal) %}
        {% set spellings = [each.get('name'), each.get('unique_id'), (each.get('unique_id') or '').partition('.')[2]] | select | map('lower') | list %}
        {% if name | lower in spellings or ('.' ~ each.get('node_id')).replace('"', '').replace('/', '.').lower().endswith('.' ~ plain.replace('/', '.') | lower) %}
            {% do ids.append(each.get('node_id') or name) %}
        {% endif %}
    {% endfor %}
    {{ return(ids) }}
{% endmacro %}


{% macro proposed_items(proposal) %}
    {{ return(proposal.get('changes', []) + proposal.get('found', []) + proposal.get('new_tags', [])
        + proposal.get('unanalysed', []) + proposal.get('blind_spots', [])) }}
{% endmacro %}


{# A column exists, although no gate hits one. #}
{% macro require_column(name, plain, tables) %}
    {% set holder, _, column = plain.rpartition('.') %}
    {% set columns = lineage_graph.columns_of(lineage_graph.assets_named(holder, tables), tables) if holder else [] %}
    {% if column | lower not in columns | map(attribute='name') | map('lower') %}
        {% set known = lineage_graph.similar_names(plain.split('.'), tables)
            + lineage_graph.proposed_items(tables.proposal or {}) | map(attribute='name') | select | list %}
        {% do lineage_graph.fail(lineage_graph.argument('accept') ~ ' names ' ~ lineage_graph.plain(name) ~ ', but nothing has that name.'
            ~ lineage_graph.nearest(plain, set(known)), 'unknown_name') %}
    {% endif %}
{% endmacro %}


{% macro is_accepted(item, accept) %}
    {{ return([item.get('full_name', item.get('name')), item.get('node_id'), item.get('unique_id')] | select | map('lower') | select('in', accept) | list | length > 0) }}
{% endmacro %}
