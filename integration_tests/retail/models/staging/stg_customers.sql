select
    id as customer_id,
    full_name,
    lower(email) as email,
    country,
    signed_up_on,
    marketing_opt_in
from {{ source('shop', 'customers') }}
