select
    id as product_id,
    title,
    category,
    price_cents / 100.0 as list_price,
    cost_cents / 100.0 as unit_cost
from {{ source('shop', 'products') }}
