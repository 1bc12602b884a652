# Lets sqlfluff render the models.
lint:
  target: lint
  outputs:
    lint: {type: duckdb, path: ":memory:"}
