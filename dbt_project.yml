name: lineage_graph
version: 0.1.0
config-version: 2
require-dbt-version: [">=1.10.0", "<3.0.0"]

model-paths: [models]
macro-paths: [macros]

models:
  lineage_graph:
    +tags: [lineage]
    # Tables and views that leave the graph alone in a run which does not own it: see macros/build/.
    +materialized: lineage_table
    +persist_docs: {relation: true, columns: true}
    staging:
      +materialized: lineage_view
