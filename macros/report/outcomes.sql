{#
    The impacts by what happens to them, each asset once. A group has a title and rows, and is_leading if it opens the report.
    What does not fit at the top is continued below the changes.
#}
{% macro outcome_groups(report, most, most_leading=8) %}
    {% set kinds = [
        ('Fails', true, ['breaks']),
        ('Misses its deadline', true, ['misses_sla']),
        ('May fail', true, ['may_break']),
        ('Changes in silence', true, ['loses_column', 'rows_change', 'values_change', 'may_change', 'type_changes']),
        ('Stops being refreshed', false, ['blocked']),
        ('Gains a column', false, ['gains_column']),
        ('Arrives later', false, ['late']),
        ('Archived', false, ['archived']),
    ] %}
    {% set assets, labels = lineage_graph.assets_by_id(report), lineage_graph.report_labels(report) %}
    {% set by_verdict, groups, room = {}, [], namespace(left=most) %}
    {% for each in assets.values() if each.verdict %}
        {% do by_verdict.setdefault('archived' if each.state == 'archived' else 'blocked' if each.is_blocked and each.verdict not in ['breaks', 'misses_sla', 'may_break'] else each.verdict, []).append(each) %}
    {% endfor %}
    {% for title, is_leading, verdicts in kinds %}
        {% set impacts = by_verdict.items() | selectattr('0', 'in', verdicts) | map('last') | sum(start=[]) %}
        {% set entries = lineage_graph.fields_last(lineage_graph.folded(impacts, assets)) %}
        {% set entries = lineage_graph.charts_later(entries) if entries | length > most_leading else entries %}
        {# What people look at matters as much as the first breaks, so it has room of its own. #}
        {% set count = [room.left, [most, most_leading] | min] | max %}
        {% set ends = entries[count:] | rejectattr('node_type', 'in', lineage_graph.inner_types()) | list %}
        {% set listed = entries[:count] + ends[:most] %}
        {% set listed = listed if 'breaks' in verdicts or 'may_break' in verdicts else lineage_graph.edited_and_ends_first(listed) %}
        {% set room.left = room.left - listed | length %}
        {% set rows, first = lineage_graph.table_rows(listed, labels), most_leading if is_leading else listed | length %}
        {% set note = 'and ' ~ (entries | length - listed | length) ~ ' more, which the JSON format lists' if entries | length > listed | length else none %}
        {% set edited = impacts | selectattr('is_edited') | list | length %}
        {% set counts = [edited and edited ~ ' edited', lineage_graph.asset_counts(impacts | rejectattr('is_edited') | list)] | select | join(', then ') %}
        {% do groups.extend([
            {'title': title ~ ': ' ~ counts, 'is_leading': is_leading, 'rows': rows[:first], 'note': none if rows[first:] else note},
            {'title': title ~ ', continued', 'is_leading': false, 'rows': rows[first:], 'note': note},
        ]) %}
    {% endfor %}
    {{ return(groups | selectattr('rows') | list) }}
{% endmacro %}


{# Each impact, and each changed asset. One whose data a branch edits has changed in silence, unless worse is known. #}
{% macro assets_by_id(report) %}
    {% set assets, verdicts = {}, {'rows': 'rows_change', 'logic': 'values_change', 'retype': 'type_changes'} %}
    {% for each in report.changes %}
        {% set is_column = each.node_type == 'column' %}
        {% set node_id = modules.re.sub(lineage_graph.column_part(), '', each.node_id) if is_column else each.node_id %}
        {% set name = each.name.rsplit('.', each.node_id[node_id | length:].count('.'))[0] %}
        {% set asset = assets.setdefault(node_id, {'node_id': node_id, 'name': name,
            'node_type': none if is_column else each.node_type, 'verdict': none, 'is_edited': true, 'findings': [], 'route': [], 'route_names': []}) %}
        {% if report.is_proposal and each.change in verdicts and each.node_type != 'test' and asset.verdict != 'rows_change' %}
            {% do asset.update(verdict=verdicts[each.change], reason='the branch changes it') %}
        {% endif %}
    {% endfor %}
    {% set impacts = {} %}
    {% for each in report.impacts if each.verdict != 'gains_column' or each.is_blocked or not assets.get(each.node_id, {}).get('verdict') %}
        {% do impacts.setdefault(each.node_id, each) %}
    {% endfor %}
    {% set edited = dict(assets.items() | rejectattr('0', 'in', impacts) | list) %}
    {% do edited.update(impacts) %}
    {{ return(edited) }}
{% endmacro %}


{#
    Puts tests and metrics with their model, which is the last asset on their route that is neither.
    One that breaks has a file to edit, and so a row of its own after the model's. The others share a row.
#}
{% macro folded(impacts, assets) %}
    {% set attached, column_part, families = lineage_graph.attached_types(), modules.re.compile(lineage_graph.column_part()), {} %}
    {% for each in impacts %}
        {% set at = namespace(model=each) %}
        {% for node_id in (each.route[:-1] | reverse if each.node_type in attached else []) if at.model.node_type in attached %}
            {% set at.model = assets.get(node_id) or assets.get(column_part.sub('', node_id)) or at.model %}
        {% endfor %}
        {% set family = families.setdefault(at.model.node_id, {'model': at.model, 'members': []}) %}
        {% do family.members.insert(0, each) if each.node_id == at.model.node_id else family.members.append(each) %}
    {% endfor %}
    {% set entries = [] %}
    {% for family in families.values() %}
        {% set has_model, own = family.members[0].node_id == family.model.node_id, [] %}
        {% for each in family.members %}
            {% set is_model, is_test = has_model and loop.first, each.node_type in ['test', 'unit_test'] %}
            {% if is_model or each.verdict == 'breaks' or (not has_model and (each.verdict == 'may_break' if is_test else not own)) %}
                {% do own.append({'impact': each, 'node_type': each.node_type, 'model': none if is_model else family.model.name, 'attached': []}) %}
            {% elif own %}
                {% do own[0].attached.append(each) %}
            {% endif %}
        {% endfor %}
        {% do entries.extend(own) %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}


{# A table may have hundreds of fields in a BI tool. Those of one file or dataset share a row, unless they are few. #}
{% macro fields_last(entries, few=3) %}
    {% set families, listed = {}, entries | rejectattr('node_type', 'eq', 'field') | list %}
    {% for entry in entries if entry.node_type == 'field' %}
        {% set each = entry.impact %}
        {% do families.setdefault((each.verdict, each.file_path, each.owner, each.route[-2:][0]), []).append(entry) %}
    {% endfor %}
    {% for family in families.values() %}
        {% do listed.extend(family if family | length <= few else [dict(family[0], attached=family[1:] | map(attribute='impact') | list)]) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{# In a long list, a dashboard must not be lost behind its charts. #}
{% macro charts_later(entries) %}
    {% set types = ['chart', 'bi_dataset', 'field'] %}
    {% set listed = entries | rejectattr('node_type', 'in', types) | list %}
    {% for type in types %}
        {% do listed.extend(entries | selectattr('node_type', 'eq', type)) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{% macro edited_and_ends_first(entries) %}
    {% set inner, others = lineage_graph.inner_types(), entries | rejectattr('impact.is_edited') | list %}
    {{ return(entries | selectattr('impact.is_edited') | list
        + others | rejectattr('node_type', 'in', inner) | list + others | selectattr('node_type', 'in', inner) | list) }}
{% endmacro %}


{# What the layouts show of each entry, as plain text. #}
{% macro table_rows(entries, labels) %}
    {% set rows = [] %}
    {% for entry in entries %}
        {% set each, steps = entry.impact, [] %}
        {% for node_id in each.route[:-1] %}
            {% do steps.append(labels.get(node_id) or each.route_names[loop.index0]) %}
        {% endfor %}
        {% set steps = steps[:2] + ['(' ~ (steps | length - 4) ~ ' more)'] + steps[-2:] if steps | length > 5 else steps %}
        {% do rows.append({
            'impact': each,
            'name': each.name,
            'type': ('draft ' if each.state == 'draft' else '') ~ lineage_graph.type_name(each.node_type or '') ~ (' of ' ~ entry.model if entry.model else ''),
            'verdict': lineage_graph.verdict_label(each),
            'reason': each.reason ~ ' (with ' ~ lineage_graph.attached_phrase(entry.attached) ~ ')' if entry.attached else each.reason,
            'criticality': each.criticality,
            'owner': each.owner,
            'evidence': each.evidence,
            'file': each.file_path if each.verdict in ['breaks', 'may_break', 'feeds', 'may_feed'] else none,
            'url': each.get('url'),
            'route': none if steps | length == 1 and steps[0] in (each.reason or '').split() else steps | join(' > '),
        }) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# "semantic model orders; metrics revenue, margin; 3 tests" #}
{% macro attached_phrase(impacts) %}
    {% set parts = [] %}
    {% for type, noun in dict(lineage_graph.attached_types(), field='field').items() %}
        {% set names = impacts | selectattr('node_type', 'eq', type) | map(attribute='name') | map('replace', ' (field)', '') | list %}
        {% if names %}
            {% do parts.append(lineage_graph.counted(names | length, noun) if type in ['test', 'unit_test']
                else (noun if names | length == 1 else noun | replace('query', 'querie') ~ 's') ~ ' ' ~ lineage_graph.first_few(names, 4 if type == 'field' else 10)) %}
        {% endif %}
    {% endfor %}
    {{ return(parts | join('; ')) }}
{% endmacro %}


{% macro verdict_label(impact) %}
    {% set blocked = ['blocked'] if impact.is_blocked and impact.verdict not in ['breaks', 'blocked'] else [] %}
    {{ return(([impact.verdict] + blocked + impact.findings) | join(', ')) }}
{% endmacro %}


{# What belongs to a model, with its name in prose. #}
{% macro attached_types() %}
    {{ return({'semantic_model': 'semantic model', 'metric': 'metric', 'saved_query': 'saved query', 'unit_test': 'unit test', 'test': 'test'}) }}
{% endmacro %}


{# What nobody looks at for its own sake. #}
{% macro inner_types() %}
    {{ return(['model', 'snapshot', 'test', 'unit_test', 'semantic_model', 'seed', 'source', 'column', 'table', 'view', 'dataset', 'bi_dataset', 'field', none]) }}
{% endmacro %}


{# A column's id is its table's and this. #}
{% macro column_part() %}
    {{ return('\\.("([^"]|"")*"|[^."]*)$') }}
{% endmacro %}
