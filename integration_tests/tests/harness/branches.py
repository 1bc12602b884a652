"""Ordinary edits to the retail project. Each maps a file to its new text, to None, or to pairs of old and new text."""

ORDERS, STG_ORDERS = "models/marts/fct_orders.sql", "models/staging/stg_orders.sql"
PAYMENTS, STG_PAYMENTS = "models/marts/fct_payments.sql", "models/staging/stg_payments.sql"
STG_CUSTOMERS, STG_STORES = "models/staging/stg_customers.sql", "models/staging/stg_stores.sql"
STG_LINES, STG_PRODUCTS = "models/staging/stg_order_lines.sql", "models/staging/stg_products.sql"
LARGE, DAILY = "models/reports/rpt_large_orders.sql", "models/reports/rpt_daily_revenue.sql"
TOTALS, WORTH = "models/intermediate/int_order_totals.sql", "models/marts/customer_lifetime_value.sql"

# What the demo itself does not have.
EXTRAS = {
    "macros/vat.sql": "{% macro with_vat(amount) %}{{ amount }} * 1.2{% endmacro %}",
    "models/reports/rpt_vat.sql": """
        with sold as (select order_id, gross_revenue, item_count from {{ ref('fct_orders') }})
        select order_id, {{ with_vat('gross_revenue') }} as billed, '{{ run_started_at }}' = '' as is_never
        from sold where gross_revenue > {{ var('least_revenue') }}
    """,
    "models/reports/rpt_new_customers.sql": """
        {{ config(materialized='incremental') }}
        select customer_id, country from {{ ref('dim_customers') }}
        {% if is_incremental() %}
            where signed_up_on > '2000-01-01' and customer_id not in (select customer_id from {{ this }})
        {% endif %}
    """,
    "models/reports/rpt_all_stores.sql": "select * from {{ ref('stg_stores') }} union all select 0, 'Web', 'Online'",
    "models/reports/rpt_order_pairs.sql": """
        select earlier.order_id, later.discount
        from {{ ref('stg_orders') }} as earlier
        inner join {{ ref('stg_orders') }} as later on earlier.order_id + 1 = later.order_id
    """,
    "models/reports/rpt_regions.sql": "select store_id, region from {{ ref('stg_stores') }}",
    "models/reports/_regions.yml": """
        models:
          - name: rpt_regions
            config: {contract: {enforced: true}}
            columns: [{name: store_id, data_type: integer}, {name: region, data_type: varchar}]
    """,
    "tests/refunds_have_reasons.sql": "select refund_id from {{ ref('stg_refunds') }} where reason = ''",
    "dbt_project.yml": [("vars:\n", "vars:\n  least_revenue: 10\n")],
}

HARMLESS = {
    "nothing": {},
    "comments, layout and keyword case": {ORDERS: [("select\n", "-- why\nSELECT  "), ("inner join", "JOIN")]},
    "a renamed CTE and alias": {
        ORDERS: [("with orders", "with placed"), ("from orders", "from placed o"), (" orders.", " o.")]
    },
    "a final CTE": {DAILY: [("select", "with final as (select"), ("ordered_on, region", "1, 2) select * from final")]},
    "a comment in an incremental model": {PAYMENTS: [("select\n", "select -- all payments\n")]},
    "a description": {"models/marts/_marts.yml": [("One row per payment.", "One row for each payment.")]},
    "a view made a table": {LARGE: [("select", "{{ config(materialized='table') }} select")]},
    "dropping a column that nothing reads": {STG_LINES: [("    id as order_line_id,\n", "")]},
    "dropping an unused CTE column": {"models/reports/rpt_vat.sql": [(", item_count", "")]},
}

BREAKING = {
    "dropping a measure": {ORDERS: [("    totals.gross_revenue,\n", "")]},
    "renaming a column behind `*`": {ORDERS: [("as net_revenue", "as net_sales")]},
    "dropping a column used only in a WHERE": {STG_CUSTOMERS: [(",\n    marketing_opt_in", "")]},
    "dropping a column used only in a JOIN": {STG_LINES: [("    product_id,\n", "")]},
    "dropping a column used only in an unused CTE column": {ORDERS: [("    totals.item_count,\n", "")]},
    "dropping a column used only under is_incremental()": {STG_CUSTOMERS: [("    signed_up_on,\n", "")]},
    "dropping a column used only in a singular test": {"models/staging/stg_refunds.sql": [(",\n    reason", "")]},
    "renaming a column used through an ephemeral": {STG_LINES: [("as line_amount", "as amount")]},
    "renaming a column of an ephemeral": {TOTALS: [("as item_count", "as units")]},
    "dropping what a snapshot checks": {STG_PRODUCTS: [("as list_price", "as price")]},
    "dropping a column of an incremental table": {PAYMENTS: [(",\n    amount", "")]},
    "a new column under a union by position": {STG_STORES: [("region", "region, 1 as is_open")]},
    "a new column that makes a name ambiguous": {
        LARGE: [
            (
                "from {{ ref('orders_enriched') }}",
                "from {{ ref('orders_enriched') }} cross join {{ ref('stg_stores') }}",
            )
        ]
    },
    "a reference to a column that does not exist": {DAILY: [("sum(net_revenue)", "sum(net_revenu)")]},
    "a reference to a column that the source lacks": {STG_ORDERS: [("status,", "status, channel,")]},
    "a new model with a wrong column": {"models/reports/rpt_new.sql": "select colour from {{ ref('dim_products') }}"},
    "a rename that repairs only some consumers": {
        ORDERS: [("as net_revenue", "as net_sales")],
        WORTH: [("net_revenue", "net_sales")],
        DAILY: [("net_revenue", "net_sales")],
    },
    "a CTE renamed in one place": {ORDERS: [("with orders", "with placed")]},
    "an ungrouped column": {DAILY: [("    region,", "    region, country,")]},
    "a type that only the contract changes": {"models/reports/_regions.yml": [("integer", "varchar")]},
    "a seed that loses a column": {"seeds/raw_stores.csv": [("store_name", "title")]},
    "a wrong column in a new subquery": {
        LARGE: [("where", "where store_id in (select o.shop_id from {{ ref('stg_orders') }} as o) and")],
    },
}

SILENT = {
    "a rename that repairs every consumer": {
        STG_LINES: [("as line_amount", "as amount")],
        TOTALS: [("line_amount", "amount")],
    },
    "a new formula": {ORDERS: [(" - coalesce(refunds.refunded, 0)", " - 40")]},
    "a redefined filter column": {STG_ORDERS: [("    status,", "    replace(status, 'cancelled', 'void') as status,")]},
    "a new filter": {STG_CUSTOMERS: [("'customers') }}", "'customers') }} where id > 3")]},
    "a left join made inner": {ORDERS: [("left join", "inner join")]},
    "another grain": {DAILY: [("    ordered_on,", "    max(ordered_on) as ordered_on,"), ("by ordered_on, ", "by ")]},
    "the other side of a self-join": {"models/reports/rpt_order_pairs.sql": [("later.discount", "earlier.discount")]},
    "a changed macro": {"macros/vat.sql": [("1.2", "1.25")]},
    "a changed var": {"dbt_project.yml": [("least_revenue: 10", "least_revenue: 100")]},
    "a change inside an ephemeral": {TOTALS: [("sum(line_amount)", "max(line_amount)")]},
    "a new column behind `*`": {STG_CUSTOMERS: [("country,", "country, length(full_name) as name_length,")]},
    "a changed seed": {"seeds/raw_stores.csv": [("north", "northern")]},
}

RETYPING = {
    "a number made text": {STG_LINES: [("    quantity,", "    cast(quantity as varchar) as quantity,")]},
    "a number made text by ||": {WORTH: [("0) as lifetime_value", "0) || ' EUR' as lifetime_value")]},
}
