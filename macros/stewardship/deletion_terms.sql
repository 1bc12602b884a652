{# Each obstacle to a deletion, and each edit that goes with one, described once. The library reads these too. #}


{# The surest first. A candidate has the lowest that any of its obstacles allows, and is safe if it has none. #}
{% macro deletion_confidences() %}
    {{ return({'safe': 1, 'likely': 2, 'possible': 3, 'unjudged': 4}) }}
{% endmacro %}


{#
    allows: the best confidence that it leaves.  reason: goes before its detail. It has no comma or quote, since SQL lists it.
    is_general: many candidates tend to share it, so a report says it once.
#}
{% macro deletion_obstacles() %}
    {{ return({
        'unwatched': {'allows': 'likely', 'is_general': true, 'reason': 'no query history shows who reads it outside dbt'},
        'short_watch': {'allows': 'likely', 'is_general': true, 'reason': 'the watch period is not over for the feed '},
        'stale_feed': {'allows': 'likely', 'is_general': true, 'reason': 'a feed is stale: '},
        'lost_events': {'allows': 'likely', 'is_general': true, 'reason': 'some reads may have been missed: see lineage_coverage for '},
        'unmatched_name': {'allows': 'likely', 'is_general': true, 'reason': 'a link or an exposure has a name that matches nothing: '},
        'unmatched_table': {'allows': 'likely', 'is_general': true, 'reason': 'a BI tool reads a table that matches nothing and may be this one: '},
        'unread_code': {'allows': 'likely', 'is_general': true, 'reason': 'code that has not been read may name it without ref(): '},
        'unknown_config': {'allows': 'likely', 'is_general': true, 'reason': 'its config is not known until the project is loaded again'},
        'package': {'allows': 'likely', 'is_general': true, 'reason': 'it takes a change to the installed package '},
        'may_be_queried': {'allows': 'possible', 'is_general': true, 'reason': 'people may query it since it is no staging or intermediate model'},
        'side_effects': {'allows': 'likely', 'is_general': true, 'reason': 'a hook or Python code or a custom materialization may do more than build it'},
        'incremental': {'allows': 'possible', 'reason': 'an incremental table may hold rows that cannot be built again'},
        'snapshot': {'allows': 'possible', 'reason': 'a snapshot holds history that cannot be built again'},
        'contract': {'allows': 'possible', 'reason': 'a contract promises it to someone'},
        'analysis': {'allows': 'possible', 'reason': 'someone may still run the analysis that reads it'},
        'archived': {'allows': 'possible', 'reason': 'someone may restore what reads it from the archive of '},
        'idle_in_bi': {'allows': 'possible', 'reason': 'a dataset or a field that no chart uses reads it in '},
        'outside_dbt': {'allows': 'possible', 'reason': 'it is made outside dbt'},
        'too_new': {'allows': 'possible', 'reason': 'it is newer than the watch period'},
        'recently_read': {'allows': 'possible', 'reason': 'it was read within the watch period'},
        'unknown_reader': {'allows': 'possible', 'reason': 'the links seed gives it a reader that is not in the graph: '},
        'unmapped_system': {'allows': 'possible', 'reason': 'an unmapped system may read it: '},
        'no_known_use': {'allows': 'unjudged', 'is_general': true, 'reason': 'nothing in its project has a known use (such as an exposure) and so every mart looks dead'},
    }) }}
{% endmacro %}


{# What to do, in words that go before the name of what is edited. #}
{% macro deletion_edits() %}
    {{ return({
        'first': 'first delete ',
        'copy': 'its copy goes too: ',
        'test': 'delete or edit the test ',
        'opaque_test': 'check the test ',
        'analysis': 'delete or edit the analysis ',
        'bi': 'in its BI tool, delete or edit ',
        'unit_test': 'take it out of any unit test of ',
        'contract': 'take it out of the contract of ',
        'full_refresh': 'run a full refresh of ',
        'stored_column': 'drop it by hand from the snapshot ',
        'last_column': 'leave a constant (or count(*) if it only aggregates) in ',
        'source': 'delete the source that declares ',
        'job': 'stop it being written by ',
        'yaml': 'delete the YAML entry of ',
    }) }}
{% endmacro %}
