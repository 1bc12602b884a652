select
    store_name,
    count(*) as large_order_count
from {{ ref('orders_enriched') }}
where net_revenue > 150
group by store_name
