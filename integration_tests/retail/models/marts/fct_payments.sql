{{ config(materialized='incremental', unique_key='payment_id') }}

select
    payment_id,
    order_id,
    method,
    amount
from {{ ref('stg_payments') }}
{% if is_incremental() %}
    where payment_id > (select max(loaded.payment_id) from {{ this }} as loaded)
{% endif %}
