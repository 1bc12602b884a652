-- One row per asset and asset downstream of it.
{{ lineage_graph.stored_closure('asset', ref('lineage_links')) }}
