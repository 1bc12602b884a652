{#
    The seeds: for each header, the field of lineage_raw_entries that it fills and how its cells are read.
    The `lineage` command runs this folder's macros too, so they may use nothing of dbt but modules, log() and return().
#}
{% macro seed_definitions() %}
    {% set criticality = {'field': 'criticality', 'choices': dict.fromkeys(lineage_graph.criticality_levels(), [])} %}
    {{ return({
        'owners': {
            'asset': {'field': 'asset', 'is_needed': true, 'may_be_blank': true},
            'person': {'field': 'person', 'also': ['owner', 'name', 'owner_name']},
            'email': {'field': 'email', 'also': ['e_mail', 'email_address', 'mail', 'owner_email']},
            'contact': {'field': 'contact'},
            'team': {'field': 'team'},
            'role': {'field': 'kind', 'choices': {'owner': [], 'operator': []}},
            'status': {'field': 'status', 'choices': {'confirmed': [], 'guessed': ['guess'], 'left': []}},
            'checked_on': {'field': 'dated_on', 'also': ['last_checked', 'last_checked_on', 'checked', 'checked_at']},
            'notice_days': {'field': 'notice_days', 'also': ['notice', 'days_notice']},
            'criticality': criticality,
        },
        'assets': {
            'asset': {'field': 'asset', 'is_needed': true, 'also': ['name']},
            'type': {'field': 'kind', 'choices': {
                'system': [], 'export': ['file'], 'spreadsheet': ['sheet'], 'report': [], 'dashboard': [], 'sync': [],
                'application': ['app'], 'ml': [], 'semantic_model': [], 'other': [],
            }},
            'cadence': {'field': 'cadence'},
            'ready_by': {'field': 'ready_by'},
            'criticality': criticality,
            'description': {'field': 'description'},
            'url': {'field': 'url'},
        },
        'links': {
            'upstream': {'field': 'asset', 'is_needed': true, 'also': ['from']},
            'downstream': {'field': 'target', 'is_needed': true, 'also': ['to']},
            'columns': {'field': 'column_name', 'also': ['column'], 'is_list': true},
        },
        'systems': {
            'system': {'field': 'target', 'is_needed': true, 'also': ['name']},
            'mapped': {'field': 'status', 'also': ['is_mapped'], 'choices': {'yes': ['y', 'true', '1', 'x'], 'no': ['n', 'false', '0']}},
            'may_read': {'field': 'asset', 'is_list': true},
            'contact': {'field': 'contact'},
        },
        'planned_changes': {
            'asset': {'field': 'asset', 'is_needed': true},
            'column': {'field': 'column_name'},
            'change': {'field': 'kind', 'is_needed': true, 'choices': dict(
                dict.fromkeys(lineage_graph.changes_to_ask(), []), drop=['delete', 'remove'],
            )},
            'planned_on': {'field': 'dated_on', 'is_needed': true, 'also': ['date', 'planned_for']},
            'operator': {'field': 'person', 'also': ['person']},
            'description': {'field': 'description', 'also': ['note']},
        },
        'tags': {
            'asset': {'field': 'asset', 'is_needed': true, 'also': ['table', 'table_name', 'model']},
            'column': {'field': 'column_name', 'also': ['columns', 'column_name', 'field', 'fields', 'field_name'], 'is_list': true},
            'tag': {'field': 'kind', 'also': ['tags'], 'is_list': true},
            'clears': {'field': 'status', 'also': ['clear'], 'is_list': true},
        },
    }) }}
{% endmacro %}


{# A row of lineage_raw_entries, with its hash. #}
{% macro seed_row(seed, fields) %}
    {% set row = dict.fromkeys([
        'asset', 'target', 'column_name', 'description', 'status', 'kind', 'person', 'email', 'contact', 'team',
        'notice_days', 'dated_on', 'criticality', 'cadence', 'ready_by', 'url',
    ]) %}
    {% do row.update(fields) %}
    {{ return(dict(row, entry_hash=lineage_graph.content_hash([seed] + row.values() | list))) }}
{% endmacro %}
