{#
    The package's models, each after its inputs. A model's `meta` may say how to build it:
    lineage_builds_graph: dbt's run of it builds all the models.
    lineage_indexes: for Postgres. Each is on integer keys, or on one text.
    lineage_is_always_run: it reads the clock, or the loads that have just arrived.
    lineage_patch: only the rows are replaced whose `column` is a stale part of the model `states`.
    lineage_closure: the edges that it follows, for an engine that goes level by level.
    lineage_edges: the model that has those edges, if it is not lineage_keyed_edges.
    lineage_walks_tags: its query gives only the origins, and complete_tag_walks() the rest.
#}
{% macro models_in_order() %}
    {% set nodes, depths, models = lineage_graph.package_models(), {}, [] %}
    {% for depth in range(nodes | length) if depths | length < nodes | length %}
        {% set placed = depths | list %}
        {% for unique_id, node in nodes | dictsort if unique_id not in placed
            and not node.depends_on.nodes | select('in', nodes) | reject('in', placed) | list %}
            {% do depths.update({unique_id: depth}) %}
            {% do models.append(lineage_graph.model_to_build(node)) %}
        {% endfor %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}


{% macro package_models() %}
    {% set nodes = {} %}
    {% for node in graph.nodes.values() if node.package_name == 'lineage_graph' and node.resource_type == 'model' %}
        {% do nodes.update({node.unique_id: node}) %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}


{# `inputs` are the names of models and of raw tables. #}
{% macro model_to_build(node) %}
    {% set type = 'view' if node.config.materialized == 'lineage_view' else 'table' %}
    {% set inputs = [] %}
    {% for unique_id in node.depends_on.nodes if unique_id.split('.')[1] == 'lineage_graph' %}
        {% do inputs.append(unique_id.split('.')[-1]) %}
    {% endfor %}
    {{ return({
        'unique_id': node.unique_id,
        'name': node.name,
        'type': type,
        'relation': lineage_graph.graph_relation(node.name, type),
        'code': node.raw_code,
        'inputs': inputs | unique | sort,
        'meta': node.config.meta,
        'description': node.description,
        'columns': node.columns.values() | list,
        'persist_docs': node.config.persist_docs,
        'grants': node.config.get('grants'),
    }) }}
{% endmacro %}


{# A model's query. dbt binds these to the model that is running, and to the host's quoting, so they are bound anew. #}
{% macro query_of(model, is_update=false) %}
    {% set bindings = [
        'ref = lineage_graph.graph_relation',
        'source = lineage_graph.raw_source',
        'this = lineage_graph.graph_relation("' ~ model.name ~ '")',
        'is_incremental = lineage_graph.' ~ ('always' if is_update else 'never'),
    ] %}
    {{ return(render('{% set ' ~ bindings | join(' %}{% set ') ~ ' %}' ~ model.code) | trim) }}
{% endmacro %}


{% macro raw_source(source_name, name) %}{{ return(lineage_graph.raw_table(name)) }}{% endmacro %}


{% macro always() %}{{ return(true) }}{% endmacro %}


{% macro never() %}{{ return(false) }}{% endmacro %}
