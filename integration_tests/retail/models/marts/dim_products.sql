select
    *,
    list_price - unit_cost as unit_margin
from {{ ref('stg_products') }}
