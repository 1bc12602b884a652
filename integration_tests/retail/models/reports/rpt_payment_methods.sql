select
    payments.method,
    count(distinct orders.customer_id) as customer_count,
    sum(payments.amount) as collected
from {{ ref('fct_payments') }} as payments
inner join {{ ref('fct_orders') }} as orders on payments.order_id = orders.order_id
group by payments.method
