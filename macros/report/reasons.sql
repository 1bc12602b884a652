{# Gives each row the reason for its verdict, in words. #}
{% macro add_reasons(rows) %}
    {% set below = {
        4: 'it is below ASSET, which fails', 5: 'it is below ASSET, which may break', 6: 'it is built on ASSET, whose rows change',
        8: 'it is below ASSET, which may change', 11: 'it waits for ASSET',
    } %}
    {% set needs = {
        'name': 'it needs VIA', 'position': 'it needs VIA at its position, as in a union', 'key': 'its key or layout needs VIA',
        'contract': 'its columns are fixed, and include VIA', 'incremental': 'it is incremental, and its table has VIA',
    } %}
    {% set direct = {
        1: 'it reads VIA', 2: 'it reads the table of VIA, and may use it', 3: '`*` gives it the column', 4: 'VIA no longer keeps it up',
        6: 'it reads VIA', 7: 'VIA is computed from the change', 8: 'it reads the table of VIA, and may use it',
        9: 'it copies VIA', 10: '`*` gives it the new column', 11: 'it waits for VIA',
    } %}
    {% set doubts = lineage_graph.reasons_for_doubt() %}
    {% for row in rows %}
        {% set root, number = row.root, row.strength | int %}
        {% set is_own = row.origin_id == row.node_id %}
        {% set reason = below[number] if not is_own and row.closure == 'asset'
            else 'it inlines ASSET' if not is_own
            else root.finding.reason if root.finding
            else 'it reads VIA, which may change in any way' if root.is_unsure
            else 'its contract or a union fixes its columns' if number == 1 and root.effect == 'add'
            else 'it may depend on all its input\'s columns' if number == 8 and root.effect == 'add'
            else needs.get(row.need, direct[1]) if number == 1
            else 'it uses VIA in a way that depends on its type' if number == 2 and root.effect == 'retype' and (row.need or row.row_use)
            else doubts.get(row.need, doubts.name) if number == 2 and row.need
            else 'VIA decides its rows (' ~ row.row_use ~ ')' if number in [6, 8] and row.row_use
            else 'it uses the changed value' if number == 7 and row.via_name == row.full_name
            else 'it seems to read VIA' if number in [2, 8] and root.node_type != 'column'
            else direct[number] %}
        {% set before, mark, after = reason.partition('ASSET' if not is_own else 'VIA') if not root.finding or not is_own else (reason, '', '') %}
        {% do row.update(reason=before ~ (((row.via_name if is_own else row.origin_name) ~ after) if mark else '')) %}
    {% endfor %}
{% endmacro %}


{# By the detail of an inferred `required` edge. #}
{% macro reasons_for_doubt() %}
    {{ return({
        'name': 'it names a column that more than one of its inputs may hold',
        'incremental': 'it is incremental, so its next run fails unless it is a full refresh',
        'uncompiled branch': 'an is_incremental() branch that was not compiled seems to use the column',
        'hook': 'one of its hooks seems to use the column',
        'unit test': 'one of its unit tests names the column, and `dbt build` skips a model whose unit test fails',
        'rebinds': 'it may still compile without the column, but then means something else',
    }) }}
{% endmacro %}
