select
    split_part(email, '@', 2) as email_domain,
    country,
    count(distinct email) as address_count
from {{ ref('stg_customers') }}
group by 1, 2
