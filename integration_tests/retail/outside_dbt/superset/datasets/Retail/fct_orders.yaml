table_name: fct_orders
schema: main_marts
main_dttm_col: ordered_on
columns:
  - {column_name: order_id}
  - {column_name: customer_id}
  - {column_name: store_id}
  - {column_name: ordered_on, is_dttm: true}
  - {column_name: status}
  - {column_name: item_count}
  - {column_name: gross_revenue}
  - {column_name: discount}
  - {column_name: net_revenue}
metrics:
  - {metric_name: count, expression: COUNT(*)}
uuid: 48332b31-c854-5bd6-90a9-f7ad2b66c6b0
database_uuid: 14f130f8-3ccf-55a8-ae01-300f1cf32ea7
version: 1.0.0
