select
    id as order_id,
    customer_id,
    store_id,
    ordered_on,
    status,
    discount_cents / 100.0 as discount
from {{ source('shop', 'orders') }}
