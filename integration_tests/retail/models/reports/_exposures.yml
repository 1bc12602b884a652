version: 2

exposures:
  - name: revenue_dashboard
    description: Daily revenue by region, read at the morning meeting.
    type: dashboard
    maturity: high
    owner: {name: Sample Finance Analyst, email: finance@example.com}
    depends_on: [ref('rpt_daily_revenue')]

  - name: crm_sync
    description: Copies each contact's value and tier to the CRM every night.
    type: application
    owner: {name: Sample Marketing Lead, email: marketing@example.com}
    depends_on: [ref('crm_contacts')]
    config:
      meta: {columns: [email, lifetime_value, tier]}

  - name: churn_model
    description: Predicts who will stop buying.
    type: ml
    owner: {name: Sample Data Scientist, email: science@example.com}
    depends_on: [ref('customer_lifetime_value')]

  - name: merchandising_dashboard
    description: Units and margin by product.
    type: dashboard
    maturity: medium
    owner: {name: Sample Buyer, email: buying@example.com}
    depends_on: [ref('rpt_product_sales')]

  - name: deliverability_dashboard
    description: Which mail providers the customers use.
    type: dashboard
    owner: {name: Sample Marketing Lead, email: marketing@example.com}
    depends_on: [ref('rpt_email_domains')]
    config:
      meta: {columns: [email_domain, country, address_count]}
