{# What dbt's `graph` declares, in the shape that feeds/dbt/resources.py and snapshot.py give a manifest. #}

{# The host's resources by unique_id, each with its raw row, owners and edges. #}
{% macro declared_resources(nodes, node_ids) %}
    {% set groups = {} %}
    {% for group in (graph.get('groups') or {}).values() %}
        {% do groups.update({group.name: group}) %}
    {% endfor %}

    {% set resources, fields = {}, lineage_graph.field_hashes(nodes) %}
    {% for unique_id, node in nodes.items() %}
        {% set declared = (node.get('depends_on') or {}).get('nodes') or [] %}
        {% set parents = [] %}
        {% for parent in declared if parent in nodes and node_ids[parent] != node_ids[unique_id] %}
            {% do parents.append(node_ids[parent]) %}
        {% endfor %}
        {% if parents or node.resource_type != 'operation' %}
            {% set meta = dict(node.get('source_meta') or {}) %}
            {% do meta.update(node.get('meta') or {}) %}
            {% do meta.update((node.get('config') or {}).get('meta') or {}) %}
            {% do resources.update({unique_id: {
                'row': dict(lineage_graph.resource_row(node, node_ids[unique_id], meta), field_hashes=fields[unique_id]),
                'owners': lineage_graph.declared_owners(node, meta, groups),
                'parents': parents | unique(case_sensitive=true) | sort(case_sensitive=true),
                'entries': lineage_graph.exposure_entries(unique_id, declared, meta) if node.resource_type == 'exposure' else [],
            }}) %}
        {% endif %}
    {% endfor %}
    {{ return(resources) }}
{% endmacro %}


{% macro host_nodes() %}
    {% set nodes = {} %}
    {% for section in ['nodes', 'sources', 'exposures', 'semantic_models', 'metrics', 'saved_queries', 'functions'] %}
        {% for unique_id, node in (graph.get(section) or {}).items() if node.package_name != 'lineage_graph' %}
            {% do nodes.update({unique_id: node}) %}
        {% endfor %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}


{% macro declared_node_ids(nodes) %}
    {% set node_ids, spelling = {}, {} %}
    {% for unique_id in nodes | sort(case_sensitive=true) %}
        {% set node = nodes[unique_id] %}
        {% set is_relation = node.resource_type in ['model', 'snapshot', 'seed', 'source'] and node.relation_name %}
        {% set node_id = (is_relation and lineage_graph.relation_id(node.relation_name)) or unique_id %}
        {# "My Table" and "my table" are one relation on DuckDB. #}
        {% set key = lineage_graph.fold_ascii(node_id, 'lower') if '"' in node_id and target.type == 'duckdb' else node_id %}
        {% do node_ids.update({unique_id: spelling.setdefault(key, node_id)}) %}
    {% endfor %}
    {{ return(node_ids) }}
{% endmacro %}


{% macro resource_row(node, node_id, meta) %}
    {% set is_versioned = node.get('version') not in [none, ''] %}
    {% set is_exposure = node.resource_type == 'exposure' %}
    {{ return({
        'unique_id': node.unique_id,
        'node_id': node_id,
        'node_type': node.resource_type,
        'name': node.name,
        'full_name': node.source_name ~ '.' ~ node.name if node.resource_type == 'source'
            else node.name ~ '.v' ~ node.version if is_versioned else node.name,
        'package_name': node.package_name,
        'is_latest_version': not is_versioned or node.version | string == node.get('latest_version') | string,
        'materialized': node.config.get('materialized') if node.resource_type == 'model' else none,
        'file_path': node.get('original_file_path') or none,
        'description': (node.get('description') or '')[:4000] or none,
        'code_hash': lineage_graph.code_hash(node),
        'exposure_type': node.type if is_exposure else none,
        'maturity': node.get('maturity') if is_exposure else none,
        'url': lineage_graph.bare_link(node.get('url')) if is_exposure else none,
        'criticality': (meta.get('criticality') or '') | string | trim | lower or none,
        'ready_by': (meta.get('ready_by') or '') | string | trim or none,
        'parent_id': none,
        'placement': lineage_graph.placement(node),
    }) }}
{% endmacro %}


{# Where its config puts it, before any target has a say. #}
{% macro placement(node) %}
    {% set config = node.get('unrendered_config') or {} %}
    {% set parts = [node.get('unrendered_database'), node.get('unrendered_schema'), node.get('identifier')] if node.resource_type == 'source'
        else [config.get('database'), config.get('schema'), config.get('alias')] %}
    {{ return('/'.join(parts | map('default', '', true) | map('string'))) }}
{% endmacro %}


{# Changes with anything that `dbt run` can see and that may change the column lineage. #}
{% macro code_hash(node) %}
    {% set config = node.get('config') or {} %}
    {% set settings, definitions, contract, elements = [], [], [], [] %}
    {% for key in 'materialized unique_key on_schema_change where strategy updated_at check_cols hard_deletes cluster_by
        partition_by indexes sort dist liquid_clustered_by merge_update_columns incremental_predicates incremental_strategy
        event_time sql_header column_types'.split() %}
        {% do settings.append(config.get(key) or none) %}
    {% endfor %}
    {% for key in ['type_params', 'filter', 'query_params'] %}
        {% do definitions.append(node.get(key) or none) %}
    {% endfor %}
    {% for element in (node.get('entities') or []) + (node.get('dimensions') or []) + (node.get('measures') or []) %}
        {% do elements.append(element.name ~ '=' ~ (element.get('expr') or '')) %}
    {% endfor %}
    {% set hooks = ((config.get('pre-hook') or []) + (config.get('post-hook') or [])) | map(attribute='sql') | list %}
    {% for name, column in (node.get('columns') or {}) | dictsort(true) if (config.get('contract') or {}).get('enforced') %}
        {% do contract.append(name ~ ':' ~ column.get('data_type')) %}
    {% endfor %}
    {{ return(lineage_graph.content_hash(
        [(node.get('checksum') or {}).get('checksum'), tojson(settings, sort_keys=true)] + hooks
        + [tojson(definitions, sort_keys=true)] + contract + elements
    )) }}
{% endmacro %}


{% macro declared_owners(node, meta, groups) %}
    {% set group = groups.get(node.get('group') or (node.get('config') or {}).get('group')) or {} %}
    {% set owners = [] %}
    {% for origin, value in [('exposure', node.get('owner')), ('meta', meta.get('owner')), ('group', group.get('owner'))] %}
        {% for person, email in (lineage_graph.people_in(value) if value else []) %}
            {% do owners.append({'origin': origin, 'person': person, 'email': email}) %}
        {% endfor %}
    {% endfor %}
    {{ return(owners) }}
{% endmacro %}


{# An owner is a name, an address, a mapping with either, or a list of these. #}
{% macro people_in(value) %}
    {% set people = [] %}
    {% if value is mapping %}
        {% set name = (value.get('name') or '') | string | trim %}
        {% for email, _ in lineage_graph.people_in(value.get('email')) %}
            {% do people.append((name or email, email)) %}
        {% endfor %}
        {{ return(people or lineage_graph.people_in(name)) }}
    {% elif value is sequence and value is not string %}
        {% for each in value %}
            {% do people.extend(lineage_graph.people_in(each)) %}
        {% endfor %}
        {{ return(people) }}
    {% endif %}
    {% set text = (value or '') | string | trim %}
    {{ return([(text, text if '@' in text[1:] and ' ' not in text else none)] if text else []) }}
{% endmacro %}
