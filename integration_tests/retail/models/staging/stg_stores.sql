select
    id as store_id,
    store_name,
    region
from {{ source('shop', 'stores') }}
