version: 2

groups:
  - name: finance
    owner: {name: Sample Finance Analyst, email: finance@example.com}

models:
  - name: fct_orders
    description: One row per order that was not cancelled.
    config: {group: finance}
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments: {to: ref('dim_customers'), field: customer_id}
      - name: net_revenue
        description: Gross revenue, less discounts and refunds.
        data_tests: [not_null]

  - name: fct_payments
    description: One row per payment.
    config: {group: finance}

  - name: dim_customers
    description: One row per customer.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: customer_lifetime_value
    description: What each customer has been worth so far.
    config:
      meta: {owner: {name: Sample Data Scientist, email: science@example.com}}
