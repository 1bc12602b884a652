select
    products.category,
    products.title,
    sum(sold.quantity) as units,
    sum(sold.quantity * products.unit_margin) as margin
from {{ ref('stg_order_lines') }} as sold
inner join {{ ref('dim_products') }} as products on sold.product_id = products.product_id
group by products.category, products.title
