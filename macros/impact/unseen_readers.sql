{# Readers that the graph knows of but cannot follow: how each kind is found, and worded. The explorer uses these too. #}

{% macro unmapped_tables(tables) %}
    select keyed.node_key, keyed.node_id, keyed.full_name, readers.system_name
    from ({{ lineage_graph.unmapped_readers(tables.seed_rows, tables.matches) }}) as readers
    inner join {{ tables.assets }} as keyed on readers.node_id = keyed.node_id
    where keyed.node_type in ({{ lineage_graph.text_literals(lineage_graph.table_types()) }})
{% endmacro %}


{% macro unmapped_system_spot(system, table_names) %}
    {{ return(lineage_graph.blind_spot('unmapped_system', 'it is not mapped, and may read ' ~ lineage_graph.first_few(table_names), none, system)) }}
{% endmacro %}


{# The links rows whose reader is nothing in the graph. Such a row makes no edge. #}
{% macro dangling_links(tables) %}
    select distinct keyed.node_key, keyed.node_id, keyed.full_name, links.target as reader
    from {{ tables.seed_rows }} as links
    inner join {{ tables.matches }} as upstream
        on links.project = upstream.project and links.entry_hash = upstream.entry_hash and upstream.side = 'asset'
    inner join {{ tables.assets }} as keyed on upstream.node_id = keyed.node_id
    left join {{ tables.matches }} as readers
        on links.project = readers.project and links.entry_hash = readers.entry_hash and readers.side = 'target'
    where links.seed = 'links' and readers.node_id is null
{% endmacro %}


{% macro unknown_reader_spot(link) %}
    {{ return(lineage_graph.blind_spot('unknown_reader',
        'the links seed says that it reads ' ~ link.full_name ~ ', but nothing in the graph has that name', none, link.reader)) }}
{% endmacro %}


{% macro guessed_use_spot(need) %}
    {% set reasons = lineage_graph.reasons_for_doubt() %}
    {{ return(lineage_graph.blind_spot('guessed_use',
        reasons.bi if need.node_type in lineage_graph.bi_types() else reasons.get(need.detail, reasons.name), need.node_id, need.full_name)) }}
{% endmacro %}
