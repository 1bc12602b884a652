version: 2

# Seeds stand in for the tools that would load these tables.
sources:
  - name: shop
    description: The web shop's database.
    schema: "{{ target.schema }}_raw"
    config:
      meta: {owner: {name: Sample Shop Engineer, email: shop@example.com}}
    tables:
      - name: customers
        identifier: raw_customers
        columns:
          - name: email
            description: As the customer typed it.
            config: {tags: [pii]}
          - name: country
            description: Where the customer lives, as a two-letter ISO code.
      - {name: orders, identifier: raw_orders}
      - {name: order_lines, identifier: raw_order_lines}
      - {name: products, identifier: raw_products}
      - {name: stores, identifier: raw_stores}

  - name: billing
    description: The payment provider's export.
    schema: "{{ target.schema }}_raw"
    tables:
      - {name: payments, identifier: raw_payments}
      - {name: refunds, identifier: raw_refunds}
