# bundle.py fills in GRAPH_URI here, and GRAPH_SCHEMA in the datasets.
database_name: Lineage graph
sqlalchemy_uri: GRAPH_URI
expose_in_sqllab: true
allow_dml: false
extra: {}
uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
