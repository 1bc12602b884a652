{# What dbt's YAML says for people: tags, and the descriptions of columns. feeds/dbt/annotations.py calls these too. #}

{# By unique_id, each resource that has any: its rows of asset_id, column name or '', kind and text, and their hash. #}
{% macro annotations_of(nodes, node_ids) %}
    {% set meta_keys, known, found = lineage_graph.meta_tag_keys(), {}, {} %}
    {% for unique_id, node in nodes.items() if node['resource_type'] != 'test' %}
        {% set asset_id, rows = node_ids[unique_id], [] %}
        {% for column_name, kind, tag in lineage_graph.resource_tags(node, meta_keys, known) %}
            {% do rows.append((asset_id, column_name, kind, tag)) %}
        {% endfor %}
        {% do rows.extend(lineage_graph.semantic_tags(node, node_ids, meta_keys)) if node['resource_type'] == 'semantic_model' %}
        {% for name, column in (node['columns'] or {}) | dictsort(true) if column is mapping and column['description'] %}
            {% set text = (column['description'] | string | trim)[:4000] %}
            {% do rows.append((asset_id, name, 'description', text)) if text and name %}
        {% endfor %}
        {# By this a BI tool's dashboard may be known for the same. #}
        {% do rows.append((asset_id, '', 'title', (node['label'] | string)[:4000])) if node['resource_type'] == 'exposure' and node['label'] and not node['url'] %}
        {% if rows %}
            {% set text = rows | map('join', '\u001f') | join('\u001f') %}
            {% do found.update({unique_id: {'rows': rows, 'hash': local_md5('annotations' ~ unique_id ~ text)}}) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#
    What one node of a manifest, or of dbt's `graph`, declares: a column's name or '', a kind and a tag.
    The kind is tag, clears, or label: a tag that stays where it is. dbt's own tags on a whole resource are labels,
    since they select what runs. So is a tag from its meta, if its columns say which of them have that tag.
    `known` saves reading the same meta twice.
#}
{% macro resource_tags(node, meta_keys, known=none) %}
    {% set found, known = [], {} if known is none else known %}
    {% for name, column in (node['columns'] or {}) | dictsort(true) if name and column is mapping %}
        {% set key = column['tags'] ~ ' ' ~ column['meta'] ~ ' ' ~ column['config'] %}
        {% if key not in known %}
            {% set said = lineage_graph.tags_in(column, meta_keys) %}
            {% do known.update({key: ((said.listed + said.from_meta) | unique | list, said.clears)}) %}
        {% endif %}
        {% set tags, clears = known[key] %}
        {% for tag in tags %}
            {% do found.append((name, 'tag', tag)) %}
        {% endfor %}
        {% for tag in clears %}
            {% do found.append((name, 'clears', tag)) %}
        {% endfor %}
    {% endfor %}

    {% set said = lineage_graph.tags_in(node, meta_keys) %}
    {% set on_columns = found | selectattr('1', 'eq', 'tag') | map('last') | list %}
    {% for tag in (said.listed + said.from_meta) | unique %}
        {% do found.append(('', 'tag' if tag in said.from_meta and tag not in on_columns else 'label', tag)) %}
    {% endfor %}
    {% for tag in said.clears %}
        {% do found.append(('', 'clears', tag)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# A dimension, an entity or a measure is no node. Its tag goes to the column that it names, or else to the semantic model. #}
{% macro semantic_tags(node, node_ids, meta_keys) %}
    {% set parents, rows = ((node['depends_on'] or {})['nodes'] or []) | select('in', node_ids) | list, [] %}
    {% for element in (node['entities'] or []) + (node['dimensions'] or []) + (node['measures'] or []) if element is mapping %}
        {% set name = (element['expr'] or element['name']) | string | trim %}
        {% set is_column = parents and modules.re.fullmatch('[^\\W\\d]\\w*', name) %}
        {% for tag in lineage_graph.tags_in(element, meta_keys).from_meta %}
            {% do rows.append((node_ids[parents[0]], name, 'tag', tag) if is_column else (node_ids[node['unique_id']], '', 'tag', tag)) %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# Of a resource or a column. Releases of dbt differ in whether these sit at the top or under `config`. #}
{% macro tags_in(holder, meta_keys) %}
    {% set config = holder['config'] if holder['config'] is mapping else {} %}
    {% set meta, from_meta = {}, [] %}
    {% for each in [holder['source_meta'], holder['meta'], config['meta']] if each and each is mapping %}
        {% for key, value in each.items() %}
            {% do meta.update({key | string | lower: value}) %}
        {% endfor %}
    {% endfor %}
    {% for key in meta_keys if key in meta %}
        {% do from_meta.extend(lineage_graph.meta_tags(key, meta[key])) %}
    {% endfor %}
    {% set clears = meta['lineage_clears'] %}
    {{ return({
        'listed': lineage_graph.tag_names([holder['tags'], config['tags']]) if holder['tags'] or config['tags'] else [],
        'from_meta': from_meta,
        'clears': [] if not clears else ['*'] if clears is boolean else lineage_graph.tag_names([lineage_graph.names_in(clears)]),
    }) }}
{% endmacro %}


{# `pii: true` gives pii, `classification: secret` gives classification:secret, and `pii: false` nothing. #}
{% macro meta_tags(key, value) %}
    {% set tags = [] %}
    {% for word in (['true'] if value and value is mapping else lineage_graph.tag_names([value])) if word not in ['false', 'no', 'n', '0', 'none'] %}
        {% do tags.append(key if word in ['true', 'yes', 'y', '1'] else key ~ ':' ~ word) %}
    {% endfor %}
    {{ return(tags) }}
{% endmacro %}


{# In lower case, each once and in order. Each of `values` is one name or a list of them. #}
{% macro tag_names(values) %}
    {% set names = [] %}
    {% for value in values if value %}
        {% for each in (value if value is sequence and value is not string else [value]) if each is not none %}
            {% do names.append((each | string | lower).split() | join(' ') | truncate(200, true, '', 0)) %}
        {% endfor %}
    {% endfor %}
    {{ return(names | select | unique | sort) }}
{% endmacro %}
