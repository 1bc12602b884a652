select
    id as order_line_id,
    order_id,
    product_id,
    quantity,
    quantity * unit_price_cents / 100.0 as line_amount
from {{ source('shop', 'order_lines') }}
