{# The impacts' routes as an ASCII tree. Loops, because Jinja cannot recurse as deep as a graph goes. #}
{% macro route_tree(root_name, impacts) %}
    {# A branch's path is the order numbers of its ancestors and itself, so sorting paths walks the tree. #}
    {% set branches, last_child = {}, {} %}
    {% for impact in impacts %}
        {% set at = namespace(branch={'path': ()}) %}
        {% for node_id in impact.route[1:] %}
            {% set key = (at.branch.path, node_id) %}
            {% if key not in branches %}
                {% do branches.update({key: {'path': at.branch.path + (branches | length,), 'name': impact.route_names[loop.index]}}) %}
                {% do last_child.update({at.branch.path: branches[key].path}) %}
            {% endif %}
            {% set at.branch = branches[key] %}
        {% endfor %}
        {% do at.branch.update(label='  [' ~ lineage_graph.verdict_label(impact) ~ ']') %}
    {% endfor %}

    {% set lines, indents = [root_name], {(): ''} %}
    {% for branch in branches.values() | sort(attribute='path') %}
        {% set indent, is_last = indents[branch.path[:-1]], last_child[branch.path[:-1]] == branch.path %}
        {% do indents.update({branch.path: indent ~ ('    ' if is_last else '|   ')}) %}
        {% do lines.append(indent ~ ('`-- ' if is_last else '|-- ') ~ branch.name ~ branch.get('label', '')) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
