-- No order earns more than its goods cost the customer.
select order_id
from {{ ref('fct_orders') }}
where net_revenue > gross_revenue
