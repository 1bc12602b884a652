select
    id as refund_id,
    order_id,
    amount_cents / 100.0 as amount,
    reason
from {{ source('billing', 'refunds') }}
