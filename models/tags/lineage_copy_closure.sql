-- One row per column with no description and column that it copies: one that is described, or is no copy itself.
{{ config(meta={'lineage_closure': 'copy', 'lineage_edges': 'lineage_copy_edges'}) }}
{% set edges = ref('lineage_copy_edges') %}
{% set roots = 'select from_key from ' ~ edges ~ ' except select to_key from ' ~ edges %}

{{ lineage_graph.stored_closure('copy', edges, roots) }}
