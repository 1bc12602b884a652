{#
    Brings the graph up to date with raw, in one transaction: readers keep the old graph until the new one is whole,
    and a second build waits for the first. Returns what it did, in words.
#}
{% macro build_graph(models, is_full_refresh=false) %}
    {% set queries, definitions = {}, {} %}
    {% for model in models %}
        {% do queries.update({model.name: lineage_graph.query_of(model)}) %}
        {% set indexes = adapter.dispatch('index', 'lineage_graph')(model) %}
        {% do definitions.update({model.name: lineage_graph.content_hash([queries[model.name], model.type, indexes, lineage_graph.max_hops()])}) %}
    {% endfor %}

    {% do lineage_graph.require_known_feeds() %}
    {% set stored = lineage_graph.begin_build() %}
    {% set ledger = lineage_graph.read_ledger() if 'lineage_builds' in stored else {} %}
    {% set outdated = [] %}
    {% for model in models if stored.get(model.name) != model.type or ledger.get(model.name, {}).get('definition') != definitions[model.name] %}
        {% do outdated.append(model.name) %}
    {% endfor %}

    {% if outdated or is_full_refresh %}
        {% do lineage_graph.rebuild_graph(models, queries, definitions, stored, ledger) %}
        {% do lineage_graph.name_unmatched_rows() %}
        {{ return('built the graph') }}
    {% endif %}
    {% set changed = lineage_graph.update_graph(models, ledger) %}
    {% do lineage_graph.name_unmatched_rows() %}
    {{ return('updated ' ~ lineage_graph.counted(changed | length, 'table') ~ ' of the graph') }}
{% endmacro %}


{# Makes every relation anew. Where the engine needs it, that is under other names until all are there. #}
{% macro rebuild_graph(models, queries, definitions, stored, old_ledger) %}
    {% set suffix = adapter.dispatch('begin_rebuild', 'lineage_graph')(models, stored) %}
    {% set ledger, checksums = {}, {} %}
    {% for model in models %}
        {% do lineage_graph.create_model(model, queries[model.name], suffix) %}
        {% do checksums.update(lineage_graph.raw_sizes(suffix) if loop.first else {}) %}
        {% set inputs = lineage_graph.hash_of_inputs(model, checksums) %}
        {% do checksums.update({model.name: inputs if model.type == 'view' or model.meta.lineage_patch
            else lineage_graph.checksum_of_table(lineage_graph.with_suffix(model.relation, suffix))}) %}
        {% do ledger.update({model.name: {'definition': definitions[model.name], 'inputs': inputs, 'checksum': checksums[model.name]}}) %}
    {% endfor %}
    {# What an earlier release built, and this one does not. #}
    {% set obsolete = old_ledger | reject('in', ledger) | select('in', stored) | list %}
    {% do adapter.dispatch('finish_rebuild', 'lineage_graph')(models, stored, obsolete, lineage_graph.ledger_rows(ledger, checksums.loads)) %}
    {% do lineage_graph.commit_transaction() %}
{% endmacro %}


{% macro create_model(model, query, suffix) %}
    {% do lineage_graph.execute_sql(lineage_graph.with_suffix(lineage_graph.create_relation(model, query), suffix)) %}
    {% do lineage_graph.complete_closure(model, suffix) if model.meta.lineage_closure %}
    {% do lineage_graph.complete_tag_walks(model, suffix) if model.meta.lineage_walks_tags %}
    {% set finish = adapter.dispatch('index', 'lineage_graph')(model) ~ adapter.dispatch('describe', 'lineage_graph')(model) %}
    {% do lineage_graph.execute_sql(lineage_graph.with_suffix(finish, suffix)) if finish | trim %}
{% endmacro %}


{# Runs only the models whose inputs have changed. Where one gives the same rows again, the change ends there. #}
{% macro update_graph(models, ledger) %}
    {% do adapter.dispatch('begin_update', 'lineage_graph')() %}
    {% set checksums, changed = {}, [] %}
    {% for model in models %}
        {% set last = ledger[model.name] %}
        {% set inputs = lineage_graph.hash_of_inputs(model, checksums) %}
        {% set is_due = inputs != last.inputs or model.meta.lineage_is_always_run %}
        {% set checksum = inputs if model.type == 'view'
            else last.checksum if not is_due
            else lineage_graph.patch_model(model, last.checksum) if model.meta.lineage_patch
            else lineage_graph.overwrite_model(model) %}
        {% do changed.append(model.name) if model.type == 'table' and checksum != last.checksum %}
        {% do checksums.update(lineage_graph.raw_sizes() if loop.first else {}, **{model.name: checksum}) %}
        {% do last.update(inputs=inputs, checksum=checksum) %}
    {% endfor %}
    {% do adapter.dispatch('finish_update', 'lineage_graph')(lineage_graph.ledger_rows(ledger, checksums.loads)) %}
    {% do lineage_graph.commit_transaction() %}
    {{ return(changed) }}
{% endmacro %}


{# Both return the table's new checksum. #}
{% macro overwrite_model(model) %}
    {% do lineage_graph.execute_sql(adapter.dispatch('overwrite', 'lineage_graph')(model, lineage_graph.query_of(model, is_update=true))) %}
    {% do lineage_graph.complete_closure(model) if model.meta.lineage_closure %}
    {% do lineage_graph.complete_tag_walks(model) if model.meta.lineage_walks_tags %}
    {{ return(lineage_graph.checksum_of_table(model.relation)) }}
{% endmacro %}


{# These tables are too large to read for a checksum, so any patch counts as a change. #}
{% macro patch_model(model, checksum) %}
    {% set patch = model.meta.lineage_patch %}
    {% set stale = lineage_graph.stale_parts(lineage_graph.graph_relation(patch.states), patch.get('flag', 'is_stale')) %}
    {% if not run_query(stale ~ ' limit 1').rows %}
        {{ return(checksum) }}
    {% endif %}
    {% set is_stale = patch.column ~ ' in (' ~ stale ~ ')' %}
    {% call statement('lineage_patch') %}
        delete from {{ model.relation }} where {{ is_stale }};
        insert into {{ model.relation }}
        {{ lineage_graph.query_of(model, is_update=true) }}
        {{ '; analyze ' ~ model.relation if target.type == 'postgres' }}
    {% endcall %}
    {% do lineage_graph.complete_closure(model, is_stale=is_stale) if model.meta.lineage_closure %}
    {{ return(lineage_graph.content_hash([checksum, invocation_id])) }}
{% endmacro %}
