{# Records what the host project declares now. Content that raw already holds is not stored again. #}
{% macro record_host() %}
    {% set nodes = lineage_graph.host_nodes() %}
    {% set node_ids = lineage_graph.declared_node_ids(nodes) %}
    {% set resources = lineage_graph.declared_resources(nodes, node_ids) %}
    {% set members = {} %}
    {% for unique_id, resource in resources.items() %}
        {% set values = resource.row.values() | list + resource.parents + resource.entries | map(attribute='entry_hash') | list %}
        {% for owner in resource.owners %}
            {% do values.extend(owner.values()) %}
        {% endfor %}
        {% do members.update({unique_id: lineage_graph.content_hash(values)}) %}
    {% endfor %}
    {% set resources_set, resource_sets = lineage_graph.hashed_set(members) %}
    {% set annotations = lineage_graph.annotations_of(dict(nodes.items() | selectattr('0', 'in', resources)), node_ids) %}
    {% set annotations_set, annotation_sets = lineage_graph.hashed_set(dict(zip(annotations.keys(), annotations.values() | map(attribute='hash')))) %}

    {% set sets = dict(resource_sets, **annotation_sets) %}
    {% set stored_sets = lineage_graph.stored_hashes('sets', 'set_hash', sets.keys()) %}
    {% set rows = {'sets': lineage_graph.set_rows(sets, stored_sets), 'resources': [], 'owners': [], 'edges': [], 'entries': [], 'annotations': []} %}
    {% set listed = rows.sets | rejectattr('member_hash', 'in', sets) | list %}
    {% for member in lineage_graph.unstored_members(listed | selectattr('set_hash', 'in', resource_sets) | list, 'resources', 'resource_hash') %}
        {% do lineage_graph.add_resource_rows(rows, member.member_hash, resources[member.member_key]) %}
    {% endfor %}
    {% for member in lineage_graph.unstored_members(listed | selectattr('set_hash', 'in', annotation_sets) | list, 'annotations', 'content_hash') %}
        {% for asset_id, column_name, kind, body in annotations[member.member_key].rows %}
            {% do rows.annotations.append({
                'content_hash': member.member_hash, 'asset_id': asset_id, 'column_name': column_name or none, 'kind': kind, 'body': body,
            }) %}
        {% endfor %}
    {% endfor %}

    {% set load_id = lineage_graph.new_load_id() %}
    {% for name, new_rows in rows.items() %}
        {% do lineage_graph.append_rows(name, new_rows, load_id) %}
    {% endfor %}
    {% do lineage_graph.complete_load(load_id, dict(lineage_graph.this_run(), feed='dbt', resources_set=resources_set, annotations_set=annotations_set)) %}
    {% do adapter.commit() %}
{% endmacro %}


{% macro unstored_members(members, table, column) %}
    {% set stored = lineage_graph.stored_hashes(table, column, members | map(attribute='member_hash')) %}
    {{ return(members | rejectattr('member_hash', 'in', stored) | list) }}
{% endmacro %}


{% macro this_run() %}
    {{ return({
        'project': project_name,
        'route': 'dbt_run',
        'target': lineage_graph.target_label(),
        'observed_at': run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f'),
        'invocation_id': invocation_id,
        'dbt_version': dbt_version,
        'adapter': target.type,
    }) }}
{% endmacro %}


{% macro add_resource_rows(rows, resource_hash, resource) %}
    {% do rows.resources.append(dict(resource.row, resource_hash=resource_hash)) %}
    {% for owner in resource.owners %}
        {% do rows.owners.append(dict(owner, resource_hash=resource_hash)) %}
    {% endfor %}
    {% for row in resource.entries %}
        {% do rows.entries.append(dict(row, content_hash=resource_hash)) %}
    {% endfor %}
    {% for parent in resource.parents %}
        {% do rows.edges.append({
            'content_hash': resource_hash,
            'from_asset_id': parent,
            'from_node_id': parent,
            'to_node_id': resource.row.node_id,
            'edge_type': 'depends_on',
            'detail': 'ref',
            'evidence': 'declared',
            'is_star': false,
            'is_via_ref': true,
        }) %}
    {% endfor %}
{% endmacro %}
