# Edits that no comparison of SQL would show, or would show wrongly. All are made in one project, each under its own
# prefix, for which `_` stands at the start of a name. Each file is a text, or its base and branch as `base ==> branch`
# between « and ».
#   says     every verdict of the report on the case's assets, model-labelled
#   fails    what fails or is skipped in the real deploy
#   changes  the tables that the real deploy leaves with other rows than it would without the edit
#   full_refresh  what the report says needs one
seed_loses_column:
  seeds/_s.csv: "«code,label\n1,a ==> code\n1»\n"
  models/_a.sql: select code from {{ ref('_s') }}
  says: {_s: may_break, _a: may_break}
  fails: [_s, _a]
  full_refresh: [_s]
seed_columns_swap:
  seeds/_s.csv: "«city,label\nx,a ==> label,city\na,x»\n"
  says: {_s: may_break}
  changes: [_s]
  full_refresh: [_s]
seed_gets_text:
  seeds/_s.csv: "code,label\n«1 ==> n/a»,a\n"
  says: {_s: may_break}
  fails: [_s]
  full_refresh: [_s]
seed_rebuilt:
  seeds/_s.csv: "«code\n1 ==> code,label\n1,a»\n"
  seeds/_s.yml: "seeds: [{name: _s, config: {full_refresh: true}}]"
  models/_a.sql: select code from {{ ref('_s') }}
  says: {_a: rows_change}
  changes: [_s]
large_seed_row:
  seeds/_s.csv: "code,label\n«1 ==> 2»,a\nPADDING"
  models/_a.sql: select sum(code) as total from {{ ref('_s') }}
  says: {_a: rows_change}
  changes: [_s, _a]
large_seed_same:
  seeds/_s.csv: "code,label\n1,a\nPADDING"
  models/_a.sql: select sum(code) as total from {{ ref('_s') }}
incremental_behind_two_stars:
  models/_a.sql: "{{ config(materialized='incremental', unique_key='id') }} select id« ==> , tip» from {{ trips() }}"
  models/_b.sql: select * from {{ ref('_a') }}
  models/_c.sql: with all_of as (select b.* from {{ ref('_b') }} as b) select * from all_of
  models/_d.sql: select id from {{ ref('_c') }}« ==>  where tip > 0»
  says: {_b: gains_column, _c: gains_column, _d: may_break}
  fails: [_d]
  full_refresh: [_a]
incremental_that_appends_columns:
  models/_a.sql: >-
    {{ config(materialized='incremental', unique_key='id', on_schema_change='append_new_columns') }}
    select id« ==> , tip» from {{ trips() }}
  models/_b.sql: select id« ==> , tip» from {{ ref('_a') }}
  changes: [_a, _b]
incremental_key:
  models/_a.sql: "{{ config(materialized='incremental'«, unique_key='id' ==> ») }} select id from {{ trips() }}"
  models/_b.sql: select count(*) as n from {{ ref('_a') }}
  says: {_b: rows_change}
  changes: [_a, _b]
var_in_incremental_branch:
  vars: {_least: «9 ==> 0»}
  models/_a.sql: >-
    {{ config(materialized='incremental') }} select id from {{ trips() }}
    {% if is_incremental() %} where id > {{ var('_least') }} {% endif %}
  says: {_a: may_break}
  changes: [_a]
rename_followed:
  models/_a.sql: select id, fare as «cost ==> price» from {{ trips() }}
  models/_b.sql: select sum(«cost ==> price») as total from {{ ref('_a') }} where «cost ==> price» > 60
  models/_c.sql: select total from {{ ref('_b') }}
  models/_d.sql: select count(*) as n from {{ ref('_c') }} where total > 0
  changes: [_a]
rename_followed_behind_a_star:
  models/_a.sql: select id, fare as «cost ==> price» from {{ trips() }}
  models/_b.sql: select * from {{ ref('_a') }}
  models/_c.sql: select sum(«cost ==> price») as total from {{ ref('_b') }}
  models/_d.sql: select total from {{ ref('_c') }}
  says: {_b: loses_column}
  changes: [_a, _b]
rename_with_new_logic:
  models/_a.sql: select id, «fare as cost ==> fare + tip as price» from {{ trips() }}
  models/_b.sql: select sum(«cost ==> price») as total from {{ ref('_a') }}
  models/_c.sql: select total from {{ ref('_b') }}
  says: {_c: values_change}
  changes: [_a, _b, _c]
rename_and_another_column:
  models/_a.sql: select tip, fare as «cost ==> price» from {{ trips() }}
  models/_b.sql: select sum(«cost ==> tip») as total from {{ ref('_a') }}
  models/_c.sql: select total from {{ ref('_b') }}
  says: {_c: values_change}
  changes: [_a, _b, _c]
rename_into_an_incremental:
  models/_a.sql: select id, fare as «cost ==> price» from {{ trips() }}
  models/_b.sql: >-
    {{ config(materialized='incremental', on_schema_change='append_new_columns') }} select * from {{ ref('_a') }}
  models/_c.sql: select sum(«cost ==> price») as total from {{ ref('_b') }}
  models/_d.sql: select total from {{ ref('_c') }}
  says: {_b: loses_column, _d: values_change}
  changes: [_a, _b, _c, _d]
snapshot_renames_valid_to:
  snapshots/_s.yml: |
    snapshots:
    - name: _s
      relation: source('raw', 'trips')
      config: {unique_key: id, strategy: timestamp, updated_at: at_ts« ==> , snapshot_meta_column_names: {dbt_valid_to: ends}»}
    - name: _t
      relation: source('raw', 'trips')
      config: {unique_key: id, strategy: timestamp, updated_at: at_ts}
  models/_b.sql: select id from {{ ref('_t') }}
  says: {_s: breaks}
  fails: [_s]
var_in_hook:
  vars: {_value: «1 ==> 2»}
  models/_a.sql: |
    {{ config(post_hook="update {{ this }} set fare = {{ var('_value') }}") }} select fare from {{ trips() }}
  says: {_a: may_break}
  changes: [_a]
macro_in_hook:
  macros/_m.sql: "{% macro _clean() %}delete from {{ this }} where id = «1 ==> 2»{% endmacro %}"
  models/_a.sql: "{{ config(post_hook='{{ _clean() }}') }} select id from {{ trips() }}"
  models/_b.sql: select id from {{ trips() }}
  says: {_a: may_break}
  changes: [_a]
hook_keeps_dropped_column:
  models/_a.sql: |
    {{ config(post_hook="delete from {{ this }} where tip < 0") }} select id«, tip ==> » from {{ trips() }}
  says: {_a: breaks}
  fails: [_a]
hook_makes_its_column:
  models/_a.sql: |
    {{ config(post_hook=[« ==> "alter table {{ this }} add column mark int", "update {{ this }} set mark = id"»]) }}
    select id from {{ trips() }}
  says: {_a: may_break}
  changes: [_a]
hook_layout:
  models/_a.sql: |
    {{ config(post_hook="«update {{ this }} set id = id ==> UPDATE {{ this }}  SET id=id /* why */»") }}
    select id from {{ trips() }}
order_above_a_hook:
  setup: create table raw._log (id int, zone text)
  models/_a.sql: select «id, zone ==> zone, id» from {{ trips() }}
  models/_b.sql: |
    {{ config(post_hook="insert into raw._log select * from {{ this }}") }} select * from {{ ref('_a') }}
  says: {_b: may_break}
  fails: [_b]
order_under_insert_by_name:
  setup: create table raw._log (id int, zone text)
  models/_a.sql: |
    {{ config(post_hook="insert into raw._log by name select * from {{ this }}") }}
    select «id, zone ==> zone, id» from {{ trips() }}
key_constraint:
  models/_a.sql: select id from {{ trips() }}
  models/_a.yml: |
    models:
    - name: _a
      config: {contract: {enforced: true}}
      constraints: [{type: primary_key, columns: [«id ==> trip_id»]}]
      columns: [{name: id, data_type: int}]
  says: {_a: breaks}
  fails: [_a]
new_constraint:
  models/_a.sql: select zone from {{ trips() }}
  models/_a.yml: |
    models:
    - name: _a
      config: {contract: {enforced: true}}
      columns: [{name: zone, data_type: text« ==> , constraints: [{type: unique}]»}]
  says: {_a: may_break}
  fails: [_a]
constraint_removed:
  models/_a.sql: select id from {{ trips() }}
  models/_a.yml: |
    models:
    - name: _a
      config: {contract: {enforced: true}}
      columns: [{name: id, data_type: int, constraints: [{type: unique}«, {type: not_null} ==> »]}]
unit_test_expects_unknown_column:
  models/_a.sql: select id from {{ trips() }}
  models/_a.yml: |
    unit_tests:
    - name: _t
      model: _a
      given: [{input: "source('raw', 'trips')", rows: [{id: 1}]}]
      expect: {format: csv, rows: "«id ==> trip»\n1"}
  says: {_t: breaks, _a: blocked}
  fails: [_t, _a]
unit_test_of_edited_logic:
  models/_a.sql: select id, fare * «2 ==> 3» as doubled from {{ trips() }}
  models/_a.yml: |
    unit_tests:
    - name: _t
      model: _a
      given: [{input: "source('raw', 'trips')", rows: [{id: 1, fare: 1}]}]
      expect: {rows: [{doubled: 2}]}
    - name: _u
      model: _a
      given: [{input: "source('raw', 'trips')", rows: [{id: 1, fare: 1}]}]
      expect: {rows: [{id: 1}]}
  says: {_t: may_break}
  fails: [_t, _a]
function_in_one_column:
  functions/_f.sql: x * «2 ==> 3»
  functions/_f.yml: "functions: [{name: _f, arguments: [{name: x, data_type: int}], returns: {data_type: int}}]"
  models/_a.sql: select id, {{ function('_f') }}(fare) as v from {{ trips() }}
  models/_b.sql: select id from {{ ref('_a') }}
  models/_c.sql: select v from {{ ref('_a') }}
  models/_d.sql: select id from {{ trips() }} where {{ function('_f') }}(fare) > 145
  says: {_a: values_change, _c: values_change, _d: rows_change}
  changes: [_a, _c, _d]
function_loses_argument:
  functions/_f.sql: x
  functions/_f.yml: |
    functions: [{name: _f, arguments: [{name: x, data_type: int}«, {name: y, data_type: int} ==> »], returns: {data_type: int}}]
  models/_a.sql: select {{ function('_f') }}(fare, tip) as v from {{ trips() }}
  says: {_a: breaks}
  fails: [_a]
function_unedited:
  functions/_f.sql: x
  functions/_f.yml: |
    functions: [{name: _f, description: «Old ==> New», arguments: [{name: x, data_type: int}], returns: {data_type: int}}]
  models/_a.sql: select {{ function('_f') }}(fare) as v from {{ trips() }}
helper_of_a_materialization:
  macros/_m.sql: |
    {% macro _rows() %}«true ==> false»{% endmacro %}
    {% materialization _kind, default %}
      {% call statement('main') %}create or replace table {{ this }} as from ({{ sql }}) where {{ _rows() }}{% endcall %}
      {% do adapter.commit() %}{{ return({'relations': [this.incorporate(type='table')]}) }}
    {% endmaterialization %}
  models/_a.sql: "{{ config(materialized='_kind') }} select id from {{ trips() }}"
  models/_b.sql: select id from {{ trips() }}
  says: {_a: may_break}
  changes: [_a]
unused_macro:
  macros/_m.sql: "{% macro _idle() %}«1 ==> 2»{% endmacro %}"
  models/_a.sql: select id from {{ trips() }}
meta_that_a_hook_reads:
  macros/_m.sql: "{% macro _purge() %}delete from {{ this }} where id = {{ model.config.meta.purged }}{% endmacro %}"
  models/_a.sql: "{{ config(post_hook='{{ _purge() }}', meta={'purged': «1 ==> 2»}) }} select id from {{ trips() }}"
  models/_b.sql: "{{ config(tags=['«a ==> b»'], meta={'steward': '«x ==> y»'}) }} select id from {{ trips() }}"
  says: {_a: may_break}
  changes: [_a]
config_by_target:
  models/_a.sql: |
    {% set label = 'nightly' if target.name == 'prod' else target.name %}
    {{ config(query_tag=label, alias=(none if target.name == 'prod' else 'ci__a'), pre_hook="select '" ~ run_started_at ~ "'") }}
    {% if target.name == 'prod' %}{{ config(full_refresh=false) }}{% endif %}
    select id from {{ trips() }} {% if target.name != 'prod' %} limit 1 {% endif %}
  models/_a.yml: |
    models:
    - name: _a
      config: {transient: "{{ target.name == 'prod' }}"}
      columns: [{name: id, data_tests: [{unique: {name: _t, config: {severity: "{{ 'error' if target.name == 'prod' else 'warn' }}"}}}]}]
    exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: ["ref('_a')"]}]
inspects_a_missing_table:
  models/_a.sql: select id, fare from {{ trips() }}
  models/_b.sql: select {{ adapter.get_columns_in_relation(ref('_a')) | map(attribute='name') | join(', ') }} from {{ ref('_a') }}
  models/_c.sql: select fare from {{ ref('_b') }}
edit_only_in_production:
  models/_a.sql: select id from {{ trips() }} {% if target.name == 'prod' %} where id > «0 ==> 1» {% endif %}
  says: {_a: may_break}
  changes: [_a]
schema_only_in_production:
  models/_a.sql: "{{ config(schema=('«marts ==> other»' if target.name == 'prod' else none)) }} select 1 as id"
  models/_b.sql: select id from {{ ref('_a') }}
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
  says: {_board: may_break}
  changes: [_a]
alias_by_var:
  vars: {_name: «_old ==> _new»}
  models/_a.sql: "{{ config(alias=var('_name')) }} select 1 as id"
  models/_b.sql: select id from {{ ref('_a') }}
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
  says: {_board: breaks}
  changes: [_new]
made_ephemeral:
  models/_a.sql: "{{ config(materialized='«table ==> ephemeral»') }} select id from {{ trips() }}"
  models/_b.sql: select id from {{ ref('_a') }} where id > 0
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
  says: {_board: breaks}
source_identifier:
  models/_x.yml: "sources: [{name: _s, schema: raw, tables: [{name: _t, identifier: «trips ==> zones»}]}]"
  models/_a.sql: select fare from {{ source('_s', '_t') }}
  says: {_a: may_break}
  fails: [_a]
source_by_target:
  models/_x.yml: |
    sources: [{name: _s, schema: raw, tables: [{name: _t, identifier: "{{ 'trips' if target.name == 'prod' else 'zones' }}"}]}]
  models/_a.sql: select id from {{ source('_s', '_t') }}
grant_added:
  models/_a.sql: "{{ config(grants={'select': ['a'« ==> , 'b'»]}) }} select 1 as id"
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
grants_revoked:
  models/_a.sql: "« ==> {{ config(grants={'select': []}) }}» select 1 as id"
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
  says: {_board: may_break}
grants_removed:
  models/_a.sql: "«{{ config(grants={'select': ['a']}) }} ==> » select 1 as id"
  models/_b.sql: select id from {{ ref('_a') }}
  models/_x.yml: "exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: [\"ref('_a')\"]}]"
  says: {_board: may_break}
semicolon:
  models/_a.sql: select id from {{ trips() }}« ==> ; -- done»
  says: {_a: breaks}
  fails: [_a]
value_by_target:
  models/_a.sql: |
    {% set least = {'prod': «0 ==> 60», 'dev': 0} %} select id from {{ trips() }} where fare > {{ least[target.name] }}
  says: {_a: may_break}
  changes: [_a]
var_by_target:
  vars: {_least: "{{ «0 ==> 60» if target.name == 'prod' else 0 }}"}
  models/_a.sql: select id from {{ trips() }} where fare > {{ var('_least') }}
  says: {_a: may_break}
  changes: [_a]
branch_through_a_macro:
  macros/_m.sql: "{% macro _live() %}{{ return(target.name == 'prod') }}{% endmacro %}"
  models/_a.sql: "{% set live = _live() %} select id from {{ trips() }} {% if live %} where «fare ==> nope» > 0 {% endif %}"
  says: {_a: may_break}
  fails: [_a]
name_in_incremental_branch:
  models/_a.sql: |
    {{ config(materialized='incremental') }} {% set again, column = is_incremental(), '«id ==> nope»' %}
    select id from {{ trips() }} {% if again %} where {{ column }} > 9 {% endif %}
  says: {_a: may_break}
  fails: [_a]
source_by_var_and_target:
  vars: {_table: «trips ==> zones»}
  models/_x.yml: |
    sources: [{name: _s, schema: raw, tables: [{name: _t, identifier: "{{ var('_table') if target.name == 'prod' else 'trips' }}"}]}]
  models/_a.sql: select fare from {{ source('_s', '_t') }}
  says: {_a: may_break}
  fails: [_a]
stricter_tests:
  models/_a.sql: select fare, zone from {{ trips() }}
  models/_b.sql: select id, zone from {{ trips() }}
  tests/_t.sql: select * from {{ ref('_a') }} where fare < «0 ==> 60»
  models/_x.yml: |
    models: [{name: _b, columns: [{name: zone, data_tests: [{accepted_values: {arguments: {values: [a«, b ==> »]}}}]}]}]
  says: {_t: may_break}
  fails: [_t]
view_with_a_hook:
  models/_a.sql: |
    {{ config(materialized='«table ==> view»', post_hook='delete from {{ this }} where id = 1') }} select id from {{ trips() }}
  says: {_a: may_break}
  fails: [_a]
seed_overflows:
  seeds/_s.csv: "code\n«1 ==> 9999999999»\n"
  says: {_s: may_break}
  fails: [_s]
  full_refresh: [_s]
only_in_production:
  models/_a.sql: "{{ config(enabled=target.name == 'prod') }} select id from {{ trips() }}"
key_as_a_list:
  models/_a.sql: "{{ config(materialized='incremental', unique_key=«'id' ==> ['id']») }} select id from {{ trips() }}"
external_file:
  models/_a.sql: |
    {{ config(materialized='external', location=target.path ~ '.parquet', options={'codec': 'zstd'}) }}
    select id from {{ trips() }}
one_measure:
  models/_a.sql: select * from {{ trips() }}
  models/_spine.sql: select date '2026-01-01' as d
  models/_x.yml: |
    models: [{name: _spine, time_spine: {standard_granularity_column: d}, columns: [{name: d, granularity: day}]}]
    semantic_models:
    - name: _sm
      model: ref('_a')
      defaults: {agg_time_dimension: at_ts}
      entities: [{name: _trip, type: primary, expr: id}]
      dimensions: [{name: at_ts, type: time, type_params: {time_granularity: day}}]
      measures:
      - {name: _fares, agg: «sum ==> average», expr: fare}
      - {name: _tips, agg: sum, expr: tip, description: «Old ==> New»}
      « ==> - {name: _most, agg: max, expr: tip}»
    metrics:
    - {name: _revenue, label: a, type: simple, type_params: {measure: _fares}}
    - {name: _tipped, label: «b ==> c», type: simple, type_params: {measure: _tips}}
    - {name: _double, label: d, type: derived, type_params: {expr: _revenue * 2, metrics: [{name: _revenue}]}}
    exposures: [{name: _board, type: dashboard, owner: {name: Team}, depends_on: ["metric('_double')"]}]
  says: {_revenue: values_change, _double: rows_change, _board: rows_change}
