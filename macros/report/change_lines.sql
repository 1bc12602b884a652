{# The changes by the file that was edited. Those that differ only in their asset share a line. A summary names a lone what-if. #}
{% macro changes_by_file(report, most) %}
    {% set files, listed, room = {}, [], namespace(left=most) %}
    {% for each in report.changes if each.change and (report.is_proposal or report.changes | length > 1) %}
        {% set is_plain = each.node_type in ['model', 'column'] or each.change == 'add' %}
        {% set detail = each.detail or ('by ' ~ lineage_graph.duration(each.delay_minutes) if each.delay_minutes else none) %}
        {% do files.setdefault(each.file_path if report.is_proposal else none, {})
            .setdefault((each.change, detail, each.old_value, each.new_value), [])
            .append(each.name if is_plain else lineage_graph.with_type(each.name, each.node_type)) %}
    {% endfor %}
    {% for path, changes in files.items() %}
        {% set lines = [] %}
        {% for (change, detail, old, new), names in changes.items() %}
            {% if room.left > 0 %}
                {% set old, new = lineage_graph.where_they_differ(old, new) %}
                {% do lines.append({'what': change ~ ' ' ~ lineage_graph.first_few(names) ~ (': ' ~ detail if detail else ''), 'old': old, 'new': new}) %}
            {% endif %}
            {% set room.left = room.left - 1 %}
        {% endfor %}
        {% do listed.extend([{'path': path, 'lines': lines}] if lines else []) %}
    {% endfor %}
    {% set rest = {'what': 'and ' ~ -room.left ~ ' more, which the JSON format lists', 'old': none, 'new': none} %}
    {{ return(listed + ([{'path': none, 'lines': [rest]}] if room.left < 0 else [])) }}
{% endmacro %}


{# Two long values are cut so that their first difference shows. #}
{% macro where_they_differ(old, new, width=120) %}
    {% set values, at = [], namespace(start=none) %}
    {% for before, after in zip(old or '', new or '') %}
        {% set at.start = loop.index0 if at.start is none and (before != after or loop.last) else at.start %}
    {% endfor %}
    {% set start = at.start - 20 if at.start and at.start > width // 2 and [old | length, new | length] | max > width else 0 %}
    {% for value in [old, new] %}
        {% do values.append(none if value is none else "''" if not value | trim
            else modules.re.sub('\\s*\\n\\s*', ' ', ('...' if start else '') ~ value[start:]) | truncate(width, true, leeway=0)) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{# Takes text that the layout has made safe. #}
{% macro change_line(what, old, new, arrow) %}
    {{ return(what ~ (': ' ~ old ~ arrow ~ new if old and new else ': was ' ~ old if old else ': now ' ~ new if new else '')) }}
{% endmacro %}
