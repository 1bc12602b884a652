-- One row per ephemeral and asset that inlines it.
{{ lineage_graph.stored_closure('inline', ref('lineage_links')) }}
