select
    ordered_on,
    region,
    count(*) as order_count,
    sum(net_revenue) as revenue
from {{ ref('orders_enriched') }}
group by ordered_on, region
