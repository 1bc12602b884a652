"""Column lineage of a whole dbt project: dbt's own rules around the resolver, in dependency order."""
