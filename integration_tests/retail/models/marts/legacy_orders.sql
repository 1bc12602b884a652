-- Replaced by fct_orders. Nothing in dbt reads it.
select
    order_id,
    store_id,
    status
from {{ ref('stg_orders') }}
