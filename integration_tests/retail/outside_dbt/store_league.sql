create view {schema}_reports.store_league as
select
    store_id,
    count(*) as order_count
from {schema}_marts.legacy_orders
group by store_id
