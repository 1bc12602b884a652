{# A row of the tags seed gives one for each of its columns and tags. Their `status` is tag or clears. #}
{% macro tag_rows(fields, where) %}
    {% set tags, clears = lineage_graph.seed_tags(fields.get('kind')), lineage_graph.seed_tags(fields.get('status')) %}
    {# `clears` may also answer yes or no for the row's own tags. #}
    {% if clears | length == 1 and clears[0] in ['yes', 'y', 'true', '1', 'x'] %}
        {% set tags, clears = [], tags %}
    {% elif clears | length == 1 and clears[0] in ['no', 'n', 'false', '0'] %}
        {% set clears = [] %}
    {% endif %}
    {% if not tags and not clears %}
        {% do lineage_graph.fail(where ~ ': it names no tag. Fill in the column tag, or clears.') %}
    {% endif %}

    {% set places, rows = [], [] %}
    {% for name in (lineage_graph.split_list(fields.column_name) if 'column_name' in fields else []) %}
        {% do places.append({'asset': fields.asset, 'column_name': name}) %}
    {% else %}
        {# The name may be a table's, or a column's. #}
        {% set table, _, column = fields.asset.rpartition('.') %}
        {% do places.append({'asset': fields.asset, 'target': table, 'column_name': column.strip('"')} if table and column else {'asset': fields.asset}) %}
    {% endfor %}
    {% for place in places %}
        {% for status, names in [('tag', tags), ('clears', clears)] %}
            {% for tag in names %}
                {% do rows.append(dict(place, kind=tag, status=status)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# "Classification: Secret" is the tag that `classification: secret` gives in meta. #}
{% macro seed_tags(text) %}
    {{ return(lineage_graph.tag_names([modules.re.split('[,;|]', modules.re.sub(' ?: ?', ':', text or '')) | map('trim', ' ".') | list])) }}
{% endmacro %}
