{# Each verdict, kind of evidence, criticality, change and feed, described once. The library reads these too. #}


{#
    Strongest first, so that an asset's own verdict is the lowest rank. Those up to below_a_doubt follow from a drop.
    A drop that fails nowhere, as under `distinct *`, still has the next three, which follow from a change of logic.
    rank: what SQL stores. Only the report finds a missed deadline, so that one needs no whole number.
    outcome: in a message to the owner.  style: in a diagram.  shown_as, gates_as: where it counts as another.
#}
{% macro verdicts() %}
    {{ return({
        'breaks': {'rank': 1, 'outcome': 'would fail', 'style': 'fails'},
        'misses_sla': {'rank': 1.5, 'outcome': 'would miss the deadline', 'style': 'fails'},
        'may_break': {'rank': 2, 'outcome': 'may fail', 'style': 'doubted'},
        'loses_column': {'rank': 3, 'outcome': 'would lose the column', 'style': 'differs'},
        'blocked': {'rank': 4, 'outcome': 'would stop being refreshed', 'style': 'blocked', 'gates_as': 'breaks'},
        'below_a_doubt': {'rank': 5, 'shown_as': 'may_break'},
        'rows_change': {'rank': 6, 'outcome': 'would have different rows', 'style': 'differs'},
        'values_change': {'rank': 7, 'outcome': 'would have different values', 'style': 'differs'},
        'may_change': {'rank': 8, 'outcome': 'may show different data', 'style': 'doubted'},
        'type_changes': {'rank': 9, 'outcome': 'would get the new type', 'style': 'differs'},
        'gains_column': {'rank': 10, 'outcome': 'would gain the column', 'style': 'differs'},
        'late': {'rank': 11, 'outcome': 'would be later', 'style': 'differs'},
    }) }}
{% endmacro %}


{# How an edge is known, strongest first, so that a route has the highest rank among its edges. #}
{% macro evidence_ranks() %}
    {{ return({'observed': 0, 'declared': 1, 'parsed': 2, 'inferred': 3}) }}
{% endmacro %}


{# The most critical first. #}
{% macro criticality_levels() %}
    {{ return({'critical': 1, 'high': 2, 'medium': 3, 'low': 4}) }}
{% endmacro %}


{# verb: after "we plan to".  gerund: to open a summary.  is_found_only: a diff finds it, but nobody can ask for it. #}
{% macro changes() %}
    {{ return({
        'drop': {'verb': 'drop', 'gerund': 'Dropping'},
        'rename': {'verb': 'rename', 'gerund': 'Renaming'},
        'retype': {'verb': 'change the type of', 'gerund': 'Changing the type of'},
        'logic': {'verb': 'change the logic of', 'gerund': 'Changing the logic of'},
        'add': {'verb': 'add a column:', 'gerund': 'Adding a column to'},
        'rows': {'verb': 'change the rows of', 'gerund': 'Changing the rows of'},
        'timing': {'verb': 'delay', 'gerund': 'Delaying'},
        'edit': {'verb': 'change', 'gerund': 'Changing', 'is_found_only': true},
        'new': {'verb': 'add', 'gerund': 'Adding', 'is_found_only': true},
    }) }}
{% endmacro %}


{#
    Where feeds report one edge with equal evidence, the first of them is named.
    evidence: how its nodes are known to exist.
    has_edges: it reports edges. One that does not shapes no verdict, unless it has_columns.
    is_declared: it belongs to a dbt project, whose people wrote what it says.
    defines_tables: its account of a table beats that of a feed which only saw the table being used.
    lists_tables: it names this warehouse's tables in full.
    sees_every_read: the warehouse itself reports to it.
    names_jobs: its edges say which job moves the data.
    retires_by_scope: one schema, folder or server of it can be retired.
    dated_by: for a part of dbt's loads, the column of lineage_loads that dates it.
    title: in the report.  lag_minutes: how late its source is.  max_age_hours: if it is not held to the usual age.
#}
{% macro feeds() %}
    {{ return({
        'dbt': {'evidence': 'declared', 'has_edges': true, 'is_declared': true, 'lists_tables': true, 'title': 'declarations'},
        'dbt_sql': {'has_edges': true, 'is_declared': true, 'dated_by': 'sql_at', 'title': 'compiled SQL'},
        'dbt_catalog': {'has_columns': true, 'dated_by': 'catalog_at', 'title': 'catalog'},
        'dbt_results': {'dated_by': 'results_at', 'title': 'run results'},
        'seeds': {'evidence': 'declared', 'has_edges': true, 'is_declared': true, 'max_age_hours': 8760},
        'openlineage': {'evidence': 'observed', 'has_edges': true, 'names_jobs': true},
        'access_history': {'evidence': 'observed', 'has_edges': true, 'sees_every_read': true, 'lag_minutes': 180},
        'object_dependencies': {'evidence': 'observed', 'has_edges': true, 'lag_minutes': 180},
        'warehouse': {'evidence': 'observed', 'has_edges': true, 'defines_tables': true, 'lists_tables': true, 'retires_by_scope': true},
        'sql_files': {'evidence': 'parsed', 'has_edges': true, 'defines_tables': true, 'retires_by_scope': true},
        'superset': {'evidence': 'declared', 'has_edges': true, 'retires_by_scope': true, 'max_age_hours': 168},
        'metabase': {'evidence': 'declared', 'has_edges': true, 'retires_by_scope': true, 'max_age_hours': 168},
        'looker': {'evidence': 'declared', 'has_edges': true, 'retires_by_scope': true, 'max_age_hours': 168},
        'tableau': {'evidence': 'declared', 'has_edges': true, 'retires_by_scope': true, 'max_age_hours': 168},
    }) }}
{% endmacro %}
