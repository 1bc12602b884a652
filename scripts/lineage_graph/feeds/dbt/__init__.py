"""dbt's artifacts: manifest, catalog, run results and source freshness."""
