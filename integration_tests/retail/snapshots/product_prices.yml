snapshots:
  - name: product_prices
    description: Each product's price over time.
    relation: ref('stg_products')
    config:
      schema: marts
      unique_key: product_id
      strategy: check
      check_cols: [list_price]
