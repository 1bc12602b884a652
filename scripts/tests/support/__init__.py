"""Made-up dbt projects, and DuckDB as a judge. Shared by the tests and the benchmarks."""
