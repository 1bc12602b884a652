"""The command that loads what dbt does not know: the warehouse's views, SQL files and DAGs."""

from typing import Any

import click

from lineage_graph.cli.options import DIALECTS, encoding_option, jobs_option, with_destination

_SCHEMA = "[DATABASE.]SCHEMA"


@click.command("load-warehouse")
@click.argument("sql_dirs", metavar="[SQL_DIR]...", nargs=-1)
@click.option("--from-schema", "schemas", metavar=_SCHEMA, multiple=True, help="Read this schema's tables and views.")
@click.option("--sql", metavar="[NAME=]DIR", multiple=True, help="A folder of .sql files, like SQL_DIR.")
@click.option("--dags", metavar="[NAME=]DIR", multiple=True, help="A folder of Airflow DAGs. They are never run.")
@click.option("--dialect", type=DIALECTS, help="Of the SQL in files. Default: the target's.")
@click.option("--default-schema", metavar=_SCHEMA, help="Completes short names in files. Default: the target's.")
@encoding_option
@jobs_option
@click.option("--force", is_flag=True, help="Load although another target owns the graph, or a folder is all new.")
@with_destination
def load_warehouse(sql_dirs: tuple[str, ...], sql: tuple[str, ...], jobs: int | None, **options: Any) -> None:
    """Load the warehouse's own tables and views, SQL files, or Airflow DAGs.

    With no schema or folder, it reads every schema of the target's database. The next `dbt run` or
    `lineage refresh` builds the graph.
    """
    from lineage_graph.loading.catalog_and_files import load_catalog_and_files
    from lineage_graph.sql.workers import Workers

    with Workers(jobs) as workers:
        load_catalog_and_files(workers=workers, sql=[*sql_dirs, *sql], **options)
