-- One row per column and copy of it that `*` made.
{{ lineage_graph.stored_closure('star', ref('lineage_links')) }}
