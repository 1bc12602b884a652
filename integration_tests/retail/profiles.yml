retail:
  target: prod
  outputs:
    prod:
      type: duckdb
      path: retail.duckdb
      schema: main
      threads: 2
