select
    orders.*,
    stores.store_name,
    stores.region,
    customers.country
from {{ ref('fct_orders') }} as orders
inner join {{ ref('stg_stores') }} as stores on orders.store_id = stores.store_id
inner join {{ ref('dim_customers') }} as customers on orders.customer_id = customers.customer_id
