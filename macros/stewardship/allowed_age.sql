{# In hours. The var is one number, or a mapping from feeds to numbers. Seeds change rarely, so one number spares them. #}
{% macro allowed_age(feed) %}
    {% set setting, usual = var('lineage_max_age_hours', 48), 8760 if feed == 'seeds' else 48 %}
    {% set hours = setting.get(feed, usual) if setting is mapping else usual if feed == 'seeds' else setting %}
    {% if not modules.re.fullmatch('[0-9]{1,7}', hours | string) %}
        {% do lineage_graph.fail('lineage_max_age_hours must be a whole number of hours, not ' ~ hours ~ '.') %}
    {% endif %}
    {{ return(hours | int) }}
{% endmacro %}
