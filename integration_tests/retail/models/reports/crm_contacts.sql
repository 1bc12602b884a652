select
    customers.email,
    customers.full_name,
    worth.lifetime_value,
    case when worth.lifetime_value >= 400 then 'gold' else 'standard' end as tier
from {{ ref('dim_customers') }} as customers
inner join {{ ref('customer_lifetime_value') }} as worth on customers.customer_id = worth.customer_id
where customers.marketing_opt_in
