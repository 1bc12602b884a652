table_name: lineage_bi_names
description: The names that the filters offer.
schema: GRAPH_SCHEMA
sql: |
  select full_name as root_name, node_type
  from GRAPH_SCHEMA.lineage_nodes
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: node_type, verbose_name: Type, type: VARCHAR}
metrics: []
uuid: 5e726494-af4a-5bd3-b446-8b362d4728c0
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
