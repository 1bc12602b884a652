# The tasks of a sample Airflow DAG. The demo reports a hundred nights of them as OpenLineage events.
- task: extract_orders
  owner: shop@example.com
  inputs:
    - {namespace: "postgres://shop-db.example.com:5432", name: shop.public.orders}
  outputs:
    - {namespace: "warehouse://retail", name: "{database}.{schema}_raw.raw_orders"}
  sql: select id, customer_id, store_id, ordered_on, status, discount_cents from orders where not is_test

- task: export_stores
  owner: trading@example.com
  inputs:
    - {namespace: "warehouse://retail", name: "{database}.{schema}_staging.stg_stores"}
  outputs:
    - {namespace: "s3://retail-exports", name: stores.csv}
