"""The `lineage` command: reads feeds, parses SQL and loads the lineage_graph dbt package."""
