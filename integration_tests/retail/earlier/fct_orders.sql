with orders as (
    select * from {{ ref('stg_orders') }}
    where status != 'cancelled'
)

select
    orders.order_id,
    orders.customer_id,
    orders.store_id,
    orders.ordered_on,
    orders.status,
    totals.item_count,
    totals.gross_revenue,
    orders.discount,
    totals.gross_revenue - orders.discount as net_revenue
from orders
inner join {{ ref('int_order_totals') }} as totals on orders.order_id = totals.order_id
