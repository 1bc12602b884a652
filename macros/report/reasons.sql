{# Gives each row the reason for its verdict, in words. #}
{% macro add_reasons(rows) %}
    {% set below = {
        'blocked': 'it is below ASSET, which fails',
        'below_a_doubt': 'it is below ASSET, which may break',
        'rows_change': 'it is built on ASSET, whose rows change',
        'values_change': 'it is built on ASSET, whose values change',
        'may_change': 'it is below ASSET, which may change',
        'late': 'it waits for ASSET',
    } %}
    {% set needs = {
        'name': 'it needs VIA', 'position': 'it needs VIA at its position, as in a union', 'key': 'its key or layout needs VIA',
        'contract': 'its columns are fixed, and include VIA', 'incremental': 'it is incremental, and its table has VIA',
    } %}
    {% set direct = {
        'breaks': 'it reads VIA',
        'may_break': 'it reads the table of VIA, and may use it',
        'loses_column': '`*` gives it the column',
        'blocked': 'VIA no longer keeps it up',
        'rows_change': 'it reads VIA',
        'values_change': 'VIA is computed from the change',
        'may_change': 'it reads the table of VIA, and may use it',
        'type_changes': 'it copies VIA',
        'gains_column': '`*` gives it the new column',
        'late': 'it waits for VIA',
    } %}
    {% set doubts = lineage_graph.reasons_for_doubt() %}
    {% set names = dict(lineage_graph.verdict_ranks().items() | map('reverse') | map('list')) %}
    {% for row in rows %}
        {% set root, verdict = row.root, names[row.strength | int] %}
        {% set is_own = row.origin_id == row.node_id %}
        {% set reason = lineage_graph.reason_in_bi(row) if not is_own and row.origin_type in ['chart', 'bi_dataset'] and row.bi_type
            else below[verdict] if not is_own and row.closure == 'asset'
            else 'it inlines ASSET' if not is_own
            else root.finding.reason if root.finding
            else root.reason if root.reason
            else 'it takes VIA by position, and that moves' if root.effect == 'reorder'
            else 'it reads VIA, which may change in any way' if root.is_unsure
            else 'its contract or a union fixes its columns' if verdict == 'breaks' and root.effect == 'add'
            else 'it may depend on all its input\'s columns' if verdict == 'may_change' and root.effect == 'add'
            else needs.get(row.need, direct.breaks) if verdict == 'breaks'
            else 'it uses VIA in a way that depends on its type' if verdict == 'may_break' and root.effect == 'retype' and (row.need or row.row_use)
            else doubts.bi if verdict == 'may_break' and row.need and row.bi_type
            else doubts.get(row.need, doubts.name) if verdict == 'may_break' and row.need
            else 'VIA decides its rows (' ~ row.row_use ~ ')' if verdict in ['rows_change', 'may_change'] and row.row_use
            else 'it uses the changed value' if verdict == 'values_change' and row.via_name == row.full_name
            else 'it seems to read VIA' if verdict in ['may_break', 'may_change'] and root.node_type != 'column'
            else direct[verdict] %}
        {% set before, mark, after = reason.partition('ASSET' if not is_own else 'VIA') if not (root.finding or root.reason) or not is_own else (reason, '', '') %}
        {% do row.update(reason=before ~ (((row.via_name if is_own else row.origin_name) ~ after) if mark else '')) %}
    {% endfor %}
{% endmacro %}


{# For what a BI tool builds on a chart or a dataset that is hit. #}
{% macro reason_in_bi(row) %}
    {% set outcome = {
        'breaks': 'breaks', 'blocked': 'fails', 'may_break': 'may break', 'rows_change': 'gets other rows',
        'values_change': 'gets other values', 'late': 'is later',
    }.get(row.verdict, 'may change') %}
    {% set is_on_dashboard = row.bi_type == 'dashboard' and row.origin_type == 'chart' %}
    {{ return('its chart ASSET ' ~ outcome if is_on_dashboard
        else 'it is built on the ' ~ row.origin_type | replace('bi_', '') ~ ' ASSET, which ' ~ outcome) }}
{% endmacro %}


{# By the detail of an inferred `required` edge. #}
{% macro reasons_for_doubt() %}
    {{ return({
        'name': 'it names a column that more than one of its inputs may hold',
        'incremental': 'it is incremental, so its next run fails unless it is a full refresh',
        'uncompiled branch': 'an is_incremental() branch that was not compiled seems to use the column',
        'hook': 'one of its hooks seems to use the column',
        'unit test': 'one of its unit tests names the column, and `dbt build` skips a model whose unit test fails',
        'bi': 'it may use the column: in some branches of a template, a leftover setting, an extract, or a name that two tables share',
        'rebinds': 'it may still compile without the column, but then means something else',
    }) }}
{% endmacro %}
