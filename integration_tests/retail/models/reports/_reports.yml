version: 2

models:
  - name: rpt_email_domains
    columns:
      - name: address_count
        description: A count names nobody.
        config:
          meta: {lineage_clears: [pii]}
