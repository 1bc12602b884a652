{# Each name of a what-if as a change to a node. #}
{% macro named_changes(request, tables) %}
    {% set changes = [] %}
    {% for wish in request.wishes %}
        {% set is_upstream = request.direction == 'upstream' %}
        {% set root = lineage_graph.find_root(wish.select, tables, may_be_new=wish.change == 'add') %}
        {% set is_column = root.node_type == 'column' or root.unknown_column %}
        {% if is_column and wish.change in ['rows', 'timing'] %}
            {% do lineage_graph.fail('The change `' ~ wish.change ~ '` is for a table or a job. For a column, use `logic`.') %}
        {% elif wish.change == 'retype' and not is_column %}
            {% do lineage_graph.fail('The change `retype` is for a column.') %}
        {% elif wish.change == 'add' and root.node_type in ['column', 'job'] %}
            {% do lineage_graph.fail('The change `add` is for a table, or for a column that it does not have yet.') %}
        {% endif %}
        {% set has_no_columns = wish.change == 'add' and not lineage_graph.columns_of([root], tables) %}
        {% do changes.append(dict(
            root,
            name=root.full_name ~ ('.' ~ root.unknown_column if root.unknown_column else ''),
            change=none if is_upstream else wish.change,
            effect='drop' if has_no_columns else wish.change,
            is_unsure=has_no_columns or (root.unknown_column and wish.change != 'add'),
            delay_minutes=wish.delay_minutes,
            from_keys=lineage_graph.jobs_under(root, tables) if root.node_type == 'job' else [root.node_key],
        )) %}
    {% endfor %}
    {{ return(changes) }}
{% endmacro %}


{# A job, and all that it runs, as a DAG runs its tasks. #}
{% macro jobs_under(job, tables) %}
    {% set children, keys = {}, [job.node_key] %}
    {% for link in lineage_graph.ask(tables, 'select from_key, to_key from ' ~ tables.links ~ " where edge_type = 'runs'") %}
        {% do children.setdefault(link.from_key, []).append(link.to_key) %}
    {% endfor %}
    {% for position in range([children.values() | map('length') | sum + 1, 100000] | min) if position < keys | length %}
        {% do keys.extend(children.pop(keys[position], [])) %}
    {% endfor %}
    {{ return(keys | unique | list) }}
{% endmacro %}
