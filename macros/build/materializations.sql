{% materialization lineage_table, default %}
    {% set built = lineage_graph.build_model('table', sql, pre_hooks, post_hooks) %}
    {{ return({'relations': built}) }}
{% endmaterialization %}


{% materialization lineage_view, default %}
    {% set built = lineage_graph.build_model('view', sql, pre_hooks, post_hooks) %}
    {{ return({'relations': built}) }}
{% endmaterialization %}


{# Builds the current model, unless this run must leave the graph alone. Returns the relations it built. #}
{% macro build_model(type, query, pre_hooks, post_hooks) %}
    {% do lineage_graph.require_supported_engine() %}
    {% set relation = this.incorporate(type=type) %}
    {% set is_first = model.name == 'lineage_loads' %}
    {% set owner = lineage_graph.other_owner() %}
    {% set may_write = not owner and not lineage_graph.is_empty_run() %}
    {% if is_first and may_write %}
        {% do lineage_graph.prepare_raw_tables() %}
        {% if lineage_graph.has_host() %}
            {% set seeds = lineage_graph.read_host_seeds() %}
            {% do lineage_graph.record_host() %}
            {% do lineage_graph.record_seeds(seeds) %}
            {% do adapter.commit() %}
        {% endif %}
        {% do lineage_graph.record_account_usage() %}
    {% endif %}
    {% if not may_write or lineage_graph.only_appends() %}
        {% do lineage_graph.leave_alone(relation, owner, is_first) %}
        {{ return([]) }}
    {% endif %}

    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {% do lineage_graph.create_ledger() %}
    {% set covered = none if is_first else lineage_graph.loads_covered_by(lineage_graph.parent_names()) %}
    {% set meta = model.config.meta %}
    {% set checksum, is_current = lineage_graph.reuse_of(relation, query) if meta.lineage_is_reusable else (none, false) %}
    {% do lineage_graph.unstamp() %}
    {% if is_current %}
        {% call noop_statement('main', 'kept: the graph has not changed') %}{{ query }}{% endcall %}
    {% elif meta.lineage_closure %}
        {% do lineage_graph.build_closure(meta.lineage_closure, relation, query, meta.lineage_indexes) %}
    {% else %}
        {% do lineage_graph.replace_relation(relation, query, meta.get('lineage_indexes', [])) %}
    {% endif %}
    {% do lineage_graph.stamp(relation, is_first, covered, lineage_graph.checksum_of_shape(relation) if model.name == 'lineage_links' else checksum) %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=false) %}
    {% do adapter.dispatch('describe', 'lineage_graph')(relation) if model.description %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return([relation]) }}
{% endmacro %}


{% macro leave_alone(relation, owner, should_warn) %}
    {% if owner and should_warn %}
        {% do log('lineage_graph: ' ~ relation.schema ~ ' belongs to target ' ~ owner ~ ', so this run leaves it alone. '
            ~ 'If ' ~ lineage_graph.target_label() ~ " should own it, run once with --vars '{lineage_force: true}'.", true) %}
    {% endif %}
    {# `dbt build` goes on to test the public models, which must then exist. #}
    {% if not owner and model.columns and not lineage_graph.is_built(relation.identifier) %}
        {% do lineage_graph.create_if_missing(relation.incorporate(type='table'), model.columns.values()) %}
        {% do adapter.commit() %}
    {% endif %}
    {% call noop_statement('main', 'skipped: the graph is left alone') %}-- This run does not change the graph.{% endcall %}
{% endmacro %}
