{# "pii reaches a and b" #}
{% macro reach_of(new_tags) %}
    {% set clauses = [] %}
    {% for tag, reached in new_tags | groupby('tag') %}
        {% for is_certain, assets in reached | groupby('is_certain') | reverse %}
            {% do clauses.append(tag ~ (' reaches ' if is_certain else ' may reach ') ~ lineage_graph.first_few(assets | map(attribute='name') | list)) %}
        {% endfor %}
    {% endfor %}
    {{ return(clauses | join('; ')) }}
{% endmacro %}


{% macro new_tag_lines(report, most) %}
    {% set lines = [] %}
    {% for each in report.new_tags[:most] %}
        {% do lines.append(each.tag ~ (' reaches ' if each.is_certain else ' may reach ') ~ each.name
            ~ ' (' ~ [each.node_type, each.owner] | select | join(', ') ~ ')'
            ~ (' in ' ~ lineage_graph.first_few(each.columns) if each.columns else '') ~ ', from ' ~ lineage_graph.first_few(each.origins)) %}
    {% endfor %}
    {{ return(lines + lineage_graph.and_more(report.new_tags, most)) }}
{% endmacro %}
