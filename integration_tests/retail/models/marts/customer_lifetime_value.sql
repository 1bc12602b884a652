select
    customers.customer_id,
    count(orders.order_id) as order_count,
    max(orders.ordered_on) as last_ordered_on,
    coalesce(sum(orders.net_revenue), 0) as lifetime_value
from {{ ref('dim_customers') }} as customers
left join {{ ref('fct_orders') }} as orders on customers.customer_id = orders.customer_id
group by customers.customer_id
