-- One row per column and column, test or metric computed from it.
{{ lineage_graph.stored_closure('value', ref('lineage_links')) }}
