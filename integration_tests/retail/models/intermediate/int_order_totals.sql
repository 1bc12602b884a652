select
    order_id,
    sum(quantity) as item_count,
    sum(line_amount) as gross_revenue
from {{ ref('stg_order_lines') }}
group by order_id
