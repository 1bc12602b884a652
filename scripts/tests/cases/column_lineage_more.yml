# More shapes, by dialect, over shared tables. The keys are those of column_lineage.yml, written short:
#
#   orders(id amount)  stands for db.sch.orders.id and db.sch.orders.amount
#   rows               is empty if left out
#   required           if left out, is every column in `values` and `rows`
#   status             is `parsed` if left out
#
# The answers are model-labelled. For DuckDB, the test has the engine confirm the output names and `required`.

tables:
  orders: {id: int, customer_id: int, amount: int, status: text, ordered_at: timestamp}
  customers: {customer_id: int, name: text, region: text}
  refunds: {order_id: int, amount: int, reason: text}
  staff: {id: int, boss_id: int, name: text, pay: int}
  events: {id: int, payload: json, tags: "text[]", ship: "struct(city text, zip text)", items: "struct(sku text, qty int)[]"}
  baskets: {id: int64, tags: array<string>, ship: "struct<city string, zip string>", items: "array<struct<sku string, qty int64>>"}
  budget: {dept: text, q1: int, q2: int}
  shifts: {day: int, month: text, grain: text, starts_at: timestamp, ends_at: timestamp}
  words: {user: text, level: int, value: int, date: date, first: text}
  feed: null

cases:
  duckdb:
    - id: from-first
      sql: with b as (from budget) from b where q1 > 0
      values: {dept: budget(dept), q1: budget(q1), q2: budget(q2)}
      rows: budget(q1)
      required: budget(q1)
    - id: sorted-union
      sql: select name from customers union select name from staff order by 1
      values: {name: customers(name) staff(name)}
      rows: customers(name) staff(name)
    - id: sorted-except
      sql: select name from customers except select name from staff order by name
      values: {name: customers(name)}
      rows: customers(name) staff(name)
    - id: prefix-aliases
      sql: "select total: b.q1 + b.q2 from b: budget"
      values: {total: budget(q1 q2)}
    - id: exclude-qualified-in-join
      sql: select * exclude (r.amount, reason, status, ordered_at, customer_id) from orders o join refunds r on order_id = id
      values: {id: orders(id), amount: orders(amount), order_id: refunds(order_id)}
      rows: orders(id) refunds(order_id)
      required: orders(id status ordered_at customer_id) refunds(order_id amount reason)
    - id: replace-swaps
      sql: select * replace (q2 as q1, q1 as q2) from budget
      values: {dept: budget(dept), q1: budget(q2), q2: budget(q1)}
      required: budget(q1 q2)
    - id: rename-swaps
      sql: select q1 from (select * rename (q1 as q2, q2 as q1) from budget)
      values: {q1: budget(q2)}
    - id: rename-qualified-in-join
      sql: select amount, back from (select * rename (r.amount as back) from orders o, refunds r)
      values: {amount: orders(amount), back: refunds(amount)}
    - id: star-like
      sql: select * like 'q%' from budget
      values: {q1: budget(q1), q2: budget(q2)}
      required: ""
    - id: columns-in-where
      sql: select dept from budget where columns('q.') > 0
      values: {dept: budget(dept)}
      rows: budget(q1 q2)
      required: budget(dept)
    - id: columns-unpacked
      sql: select coalesce(*columns('q.')) as any_q from budget
      values: {any_q: budget(q1 q2)}
      required: ""
    - id: columns-lambda
      sql: "select columns(lambda c: c like 'q%') from budget"
      values: {q1: budget(q1), q2: budget(q2)}
      required: ""
    - id: columns-renamed-by-group
      sql: select n1 from (select columns('q(.)') as 'n\1' from budget)
      values: {n1: budget(q1)}
    - id: json-arrow-as-argument
      sql: select json_array_length(payload -> 'items') as n, coalesce(payload -> 'a' ->> 'b', 'x') as b from events
      values: {n: events(payload), b: events(payload)}
    - id: json-arrow-with-column-key
      sql: select json_type(payload -> id) as kind from events
      values: {kind: events(payload id)}
    - id: lambda-nested
      sql: "select list_transform(items, lambda i: list_filter(tags, lambda id: id = i.sku)) as hits from events"
      values: {hits: events(items tags)}
    - id: lambda-parameter-in-other-case
      sql: "select list_transform(tags, lambda id: upper(ID)) as loud from events"
      values: {loud: events(tags)}
    - id: comprehension
      sql: select [t || ship.city for t in tags if len(t) > id] as labels from events
      values: {labels: events(tags ship id)}
    - id: method-chain
      sql: select name.upper().concat(region) as label, c.name.lower() as quiet from customers c
      values: {label: customers(name region), quiet: customers(name)}
    - id: method-on-an-expression
      sql: "select trim(e.ship.city).upper() as a, tags[id].lower().concat(payload).len() as b, ({'id': items}).to_json() as c from events e"
      values: {a: events(ship), b: events(tags id payload), c: events(items)}
    - id: renamed-column-used-as-alias
      sql: select * exclude (dept, q2) rename (q1 as spring), spring + 1 as more from budget
      values: {spring: budget(q1), more: budget(q1)}
      required: budget(dept q1 q2)
    - id: rename-one-side-of-self-join
      sql: select q1, theirs from (select * rename (b.q1 as theirs) from budget a, budget b)
      values: {q1: budget(q1), theirs: budget(q1)}
    - id: table-in-double-parentheses
      sql: select b.q1 from ((select q1 from budget) b cross join (staff s cross join refunds))
      values: {q1: budget(q1)}
    - id: limit-after-sorted-cte
      sql: with ranked as (select * from staff order by pay) select name from ranked limit 3
      values: {name: staff(name)}
      rows: staff(pay)
    - id: list-of-sorted-subquery
      sql: select list(name) as names from (select name from staff order by pay)
      values: {names: staff(name pay)}
    - id: suffix-needs-both-namesakes
      sql: select amount_1 from (select * from orders, refunds)
      values: {amount_1: refunds(amount)}
      required: orders(amount) refunds(amount)
    - id: struct-literal-keys
      sql: "select {'name': region} as a, struct_pack(name := customer_id) as b from customers"
      values: {a: customers(region), b: customers(customer_id)}
    - id: slice-bounds
      sql: select dept[q1:q2] as part from budget
      values: {part: budget(dept q1 q2)}
    - id: unnest-struct
      sql: select unnest(ship) from events
      values: {city: events(ship), zip: events(ship)}
    - id: unnest-in-select
      sql: select id from (select id, unnest(tags) as tag from events)
      values: {id: events(id)}
      rows: events(tags)
    - id: unnest-recursive
      sql: select sku from (select id, unnest(items, recursive := true) from events)
      values: {sku: events(items)}
      rows: events(items)
      required: events(id items)
    - id: unnest-in-from
      sql: select u.item.sku from events, unnest(items) as u(item)
      values: {sku: events(items)}
      rows: events(items)
    - id: series-from-columns
      sql: select dept, n from budget, generate_series(q1, q2) as g(n)
      values: {dept: budget(dept), n: budget(q1 q2)}
      rows: budget(q1 q2)
    - id: grouping-sets
      sql: select grouping(status) as g, sum(amount) as total from orders group by grouping sets ((status, customer_id), (id), ())
      values: {g: orders(status), total: orders(amount)}
      rows: orders(status customer_id id)
    - id: using-chain
      sql: select id from orders join staff using (id) join events using (id)
      values: {id: orders(id)}
      rows: orders(id) staff(id) events(id)
    - id: using-right
      sql: select customer_id, o.customer_id as ours from orders o right join customers using (customer_id)
      values: {customer_id: customers(customer_id), ours: orders(customer_id)}
      rows: orders(customer_id) customers(customer_id)
    - id: joins-in-parentheses
      sql: select name, reason from customers c left join (orders o join refunds r on r.order_id = o.id) on o.customer_id = c.customer_id
      values: {name: customers(name), reason: refunds(reason)}
      rows: orders(id customer_id) refunds(order_id) customers(customer_id)
    - id: subqueries-joined-in-parentheses
      sql: select a.q1, b.pay from ((select q1 from budget) a join (select pay, id from staff) b on a.q1 = b.id)
      values: {q1: budget(q1), pay: staff(pay)}
      rows: budget(q1) staff(id)
    - id: anti-join-star
      sql: select * from refunds anti join orders on id = order_id
      values: {order_id: refunds(order_id), amount: refunds(amount), reason: refunds(reason)}
      rows: refunds(order_id) orders(id)
      required: refunds(order_id) orders(id)
    - id: positional-join
      sql: select dept, reason from budget positional join refunds
      values: {dept: budget(dept), reason: refunds(reason)}
    - id: inner-name-shadows-outer
      sql: select status from orders where exists (select 1 from refunds where amount > 5 and order_id = id)
      values: {status: orders(status)}
      rows: refunds(amount order_id) orders(id)
      required: orders(status id) refunds(order_id)
    - id: inner-name-falls-back-to-outer-alias
      sql: select q1 as pay from budget where exists (select 1 from staff where pay > 0)
      values: {pay: budget(q1)}
      rows: staff(pay)
      required: budget(q1)
    - id: inner-alias-shadows-outer-alias
      sql: select (select max(t.pay) from staff t) as top, t.dept from budget t
      values: {top: staff(pay), dept: budget(dept)}
    - id: quantified-comparison
      sql: select dept from budget where q1 > all (select pay from staff where name <> dept)
      values: {dept: budget(dept)}
      rows: budget(q1 dept) staff(pay name)
    - id: in-list-column
      sql: select id from events where 'a' in tags
      values: {id: events(id)}
      rows: events(tags)
    - id: limit-by-subquery
      sql: (select dept from budget) limit (select max(pay) from staff)
      values: {dept: budget(dept)}
      rows: staff(pay)
    - id: union-ordered-by-right-name
      sql: select dept from budget union all select reason from refunds order by reason limit 2
      values: {dept: budget(dept) refunds(reason)}
      rows: budget(dept) refunds(reason)
    - id: intersect-binds-tighter
      sql: select dept from budget union all select name from staff intersect all select reason from refunds
      values: {dept: budget(dept) staff(name) refunds(reason)}
      rows: staff(name) refunds(reason)
    - id: order-by-all
      sql: select q1 from (select q1, q2 from budget order by all limit 1)
      values: {q1: budget(q1)}
      rows: budget(q1 q2)
    - id: duplicate-name-gets-suffix
      sql: select amount_1 from (select o.amount, r.amount from orders o, refunds r)
      values: {amount_1: refunds(amount)}
      required: orders(amount) refunds(amount)
    - id: window-frame-and-order-in-call
      sql: select list(name order by pay) over (order by id rows boss_id preceding) as names from staff
      values: {names: staff(name pay id boss_id)}
    - id: ordered-aggregates
      sql: select string_agg(name, ',' order by pay) as names, arg_max(id, boss_id) as top from staff
      values: {names: staff(name pay), top: staff(id boss_id)}
    - id: date-part-from-column
      sql: select date_trunc(month, starts_at) as a, date_diff(grain, starts_at, ends_at) as b, date_part(month, ends_at) as c from shifts
      values: {a: shifts(month starts_at), b: shifts(grain starts_at ends_at), c: shifts(month ends_at)}
    - id: date-part-as-text
      sql: select date_trunc('month', starts_at) as a, extract(day from ends_at) as b, starts_at + interval 1 day as c from shifts
      values: {a: shifts(starts_at), b: shifts(ends_at), c: shifts(starts_at)}
    - id: date-part-qualified
      sql: select date_trunc(s.grain, starts_at) as a, starts_at + interval (s.day) hour as b from shifts s
      values: {a: shifts(grain starts_at), b: shifts(starts_at day)}
    - id: time-zone-from-column
      sql: select starts_at at time zone grain as local_at from shifts
      values: {local_at: shifts(starts_at grain)}
    - id: keywords-as-names
      sql: select level, value, date, first from words
      values: {level: words(level), value: words(value), date: words(date), first: words(first)}
    - id: column-that-hides-a-function
      sql: select user from words
      values: {user: words(user)}
      required: ""
    - id: pivot-two-aggregates
      sql: select a_total, b_n from refunds pivot (sum(amount) as total, count(order_id) as n for reason in ('x' as a, 'y' as b))
      values: {a_total: refunds(amount reason), b_n: refunds(order_id reason)}
    - id: unpivot-pairs
      sql: select low, high from (unpivot staff on (id, pay) as a, (boss_id, pay) as b into name kind value low, high)
      values: {low: staff(id boss_id), high: staff(pay)}
      rows: staff(id boss_id pay)
    - id: recursive-values-rotate
      sql: with recursive r(a, b, c) as (select id, boss_id, pay from staff union all select b, c, a from r where false) select a from r
      values: {a: staff(id boss_id pay)}
    - id: unused-cte-is-not-bound
      sql: with idle as (select pay from staff) select dept from budget
      values: {dept: budget(dept)}
    - id: sample
      sql: select dept from budget tablesample 10% where q1 > 0 using sample 5
      values: {dept: budget(dept)}
      rows: budget(q1)
    - id: lateral-values
      sql: select v.n from budget, lateral (values (q1), (q2)) as v(n)
      values: {n: budget(q1 q2)}
    - id: positional-reference
      sql: "select #3 as last_one from budget"
      values: {last_one: budget(q2)}
      required: budget(dept q1 q2)
    - id: unknown-through-rename
      sql: select b from (select * rename (a as b) from feed) where c > 0
      values: {b: feed(a)}
      rows: feed(c)

  snowflake:
    - id: connect-by
      sql: select name, level as depth, sys_connect_by_path(pay, '/') as path from staff start with boss_id is null connect by boss_id = prior id
      values: {name: staff(name), depth: "", path: staff(pay)}
      rows: staff(boss_id id)
    - id: connect-by-root
      sql: select connect_by_root name as top from staff start with pay > 9 connect by prior id = boss_id
      values: {top: staff(name)}
      rows: staff(boss_id id pay)
    - id: listagg-within-group
      sql: select listagg(distinct name, ',') within group (order by pay) over (partition by boss_id) as names from staff
      values: {names: staff(name pay boss_id)}
    - id: percentile
      sql: select percentile_cont(0.5) within group (order by pay) as mid from staff group by rollup (boss_id, name)
      values: {mid: staff(pay)}
      rows: staff(boss_id name)
    - id: count-of-qualified-star-skips-nulls
      sql: select count(b.*) as complete from budget b
      values: {complete: budget(dept q1 q2)}
      required: ""
    - id: object-star
      sql: select {* exclude dept} as a, object_construct_keep_null(b.* ilike 'd%') as b from budget b
      values: {a: budget(q1 q2), b: budget(dept)}
      required: budget(dept)
    - id: dollar-positions
      sql: select $1 as a, t.$2 as b from (select q2, dept from budget) t
      values: {a: budget(q2), b: budget(dept)}
    - id: sample
      sql: select b.dept from budget b sample bernoulli (10) seed (1)
      values: {dept: budget(dept)}
    - id: top-n
      sql: select top 3 name from staff order by pay
      values: {name: staff(name)}
      rows: staff(pay)
    - id: fetch-first
      sql: select name from staff order by pay, 1 fetch first 3 rows only
      values: {name: staff(name)}
      rows: staff(pay name)
    - id: table-flatten
      sql: select f.key, f.value::int as n from events e, table(flatten(e.payload, outer => true)) f
      values: {key: events(payload), n: events(payload)}
      rows: events(payload)
    - id: flatten-without-alias
      sql: select id, value:sku::text as sku from events, lateral flatten(input => items)
      values: {id: events(id), sku: events(items)}
      rows: events(items)
    - id: flatten-star
      sql: select f.* exclude (seq, key, path, this) from events, lateral flatten(tags) f
      values: {index: events(tags), value: events(tags)}
      rows: events(tags)
    - id: split-to-table
      sql: select s.value as part from customers, lateral split_to_table(name, region) s
      values: {part: customers(name region)}
      rows: customers(name region)
    - id: generator
      sql: select seq4() as n, dept from table(generator(rowcount => 3)), budget
      values: {n: "", dept: budget(dept)}
    - id: table-function-over-partition
      sql: select t.score from staff, table(rank_them(pay) over (partition by boss_id order by id)) t
      values: {score: staff(pay boss_id id)}
      rows: staff(pay boss_id id)
    - id: variant-path-with-column-index
      sql: select payload:lines[id].sku::text as sku from events
      values: {sku: events(payload id)}
    - id: get-path-from-column
      sql: select get_path(payload, tags[0]) as a, get(ship, id) as b from events
      values: {a: events(payload tags), b: events(ship id)}
    - id: decode-and-friends
      sql: select decode(status, 'a', amount, id) as a, nvl2(id, 1, customer_id) as b, div0(amount, id) as c from orders
      values: {a: orders(status amount id), b: orders(id customer_id), c: orders(amount id)}
    - id: format-from-column
      sql: select to_char(starts_at, grain) as a, to_date(month, grain) as b, to_timestamp(month, grain) as c from shifts
      values: {a: shifts(starts_at grain), b: shifts(month grain), c: shifts(month grain)}
    - id: date-parts-named-like-columns
      sql: select last_day(starts_at, month) as a, date_part(day, ends_at) as b, timestampadd(month, day, ends_at) as c from shifts
      values: {a: shifts(starts_at), b: shifts(ends_at), c: shifts(day ends_at)}
    - id: own-function-takes-no-date-part
      sql: select update_time(month, ends_at) as a from shifts
      values: {a: shifts(month ends_at)}
    - id: like-any
      sql: select customer_id from customers where name ilike any (region, 'a%') escape '^'
      values: {customer_id: customers(customer_id)}
      rows: customers(name region)
    - id: outer-join-marker
      sql: select reason from orders o, refunds r where o.id = r.order_id(+)
      values: {reason: refunds(reason)}
      rows: orders(id) refunds(order_id)
    - id: subquery-in-from-does-not-rebind
      sql: select r.amount from orders o join (select order_id, amount from refunds) r on r.order_id = o.id
      values: {amount: refunds(amount)}
      rows: orders(id) refunds(order_id)
    - id: pivot-quoted-names
      sql: select "'x'" as x from refunds pivot (sum(amount) for reason in ('x', 'y'))
      values: {x: refunds(amount reason)}
      rows: refunds(order_id)
      required: refunds(amount reason)
    - id: pivot-value-aliases
      sql: select * from refunds pivot (sum(amount) for reason in ('x' as lost, 'y' as late) default on null (0))
      values: {order_id: refunds(order_id), lost: refunds(amount reason), late: refunds(amount reason)}
      rows: refunds(order_id)
      required: refunds(amount reason)
    - id: pivot-any
      sql: select order_id, "'x'" as x from refunds pivot (sum(amount) for reason in (any order by reason))
      values: {order_id: refunds(order_id), x: refunds(amount reason)}
      rows: refunds(order_id)
    - id: unpivot-include-nulls
      sql: select * from budget unpivot include nulls (planned for period in (q1 as spring, q2 as summer))
      values: {dept: budget(dept), period: "", planned: budget(q1 q2)}
      required: budget(q1 q2)
    - id: match-recognize-all-rows
      sql: >-
        select name, n from staff match_recognize (partition by boss_id order by id measures final last(up.pay) as n
        all rows per match pattern (up+) define up as pay > lag(pay))
      values: {name: staff(name), n: staff(pay)}
      rows: staff(boss_id id pay)
    - id: identifier-column
      sql: select identifier('q1') as q from table('db.sch.budget')
      values: {q: budget(q1)}
    - id: changes
      sql: select dept, metadata$action as action from budget changes (information => default) at (offset => -60)
      values: {dept: budget(dept), action: ""}
    - id: column-name-fuller-than-table-name
      sql: select db.sch.budget.q1, sch.budget.q2 from sch.budget before (statement => 'x')
      values: {q1: budget(q1), q2: budget(q2)}
    - id: sequence
      sql: select db.sch.ids.nextval as id, dept from budget
      values: {id: "", dept: budget(dept)}
    - id: reduce
      sql: select reduce(tags, id, (acc, payload) -> acc + payload) as total from events
      values: {total: events(tags id)}
    - id: qualify-by-alias
      sql: select name from (select name, lag(pay) ignore nulls over (order by id) as before_pay from staff qualify before_pay > 0)
      values: {name: staff(name)}
      rows: staff(pay id)
    - id: tuple-in-subquery
      sql: select status from orders where (id, customer_id) not in (select order_id, r.amount from refunds r)
      values: {status: orders(status)}
      rows: orders(id customer_id) refunds(order_id amount)
    - id: unknown-column-named-level
      sql: select level, user from feed
      values: {level: feed(level), user: feed(user)}
    - id: unknown-column-aliased-to-itself
      sql: select trim(body) as body from feed where body <> ''
      values: {body: feed(body)}
      rows: feed(body)
    - id: unknown-column-may-hide-an-alias
      sql: select cost * 2 as price, price + 1 as bumped from feed
      values: {price: feed(cost), bumped: feed(cost price)}
      required: feed(cost)
    - id: unknown-star-is-partial
      sql: select *, 1 as one from feed where lang = 'en'
      values: {one: "", lang: feed(lang)}
      rows: feed(lang)
      status: partial
    - id: table-in-a-variable-is-partial
      sql: select a from identifier($name)
      values: {a: ""}
      status: partial

  postgres:
    - id: json-arrow-as-argument
      sql: select jsonb_array_length(payload -> 'items') as n from events
      values: {n: events(payload)}
    - id: default-names
      sql: select max(pay), name::text, (select min(q1) from budget) from staff group by name
      values: {max: staff(pay), name: staff(name), min: budget(q1)}
      rows: staff(name)
    - id: composite-field
      sql: select (ship).city, (e).id from events e
      values: {city: events(ship), id: events(id)}
    - id: set-returning-function-alias
      sql: select item ->> 'sku' as sku from events, jsonb_array_elements(payload) as item
      values: {sku: events(payload)}
      rows: events(payload)
    - id: record-function
      sql: select r.a from events, jsonb_to_recordset(payload) as r(a int, b text)
      values: {a: events(payload)}
      rows: events(payload)
    - id: any-array
      sql: select name from staff, events where name = any(tags) and pay between symmetric 1 and boss_id
      values: {name: staff(name)}
      rows: staff(name pay boss_id) events(tags)
    - id: array-subquery
      sql: select array(select name from staff order by pay) as names
      values: {names: staff(name pay)}
    - id: unused-window-is-bound
      sql: select name from staff window w as (order by pay)
      values: {name: staff(name)}
      required: staff(name pay)
    - id: keyword-arguments
      sql: select substring(dept from q1 for q2) as a, trim(both dept from 'x') as b, overlay('abc' placing dept from q1) as c from budget
      values: {a: budget(dept q1 q2), b: budget(dept), c: budget(dept q1)}
    - id: table-statement
      sql: with b as (table budget) select dept from b
      values: {dept: budget(dept)}
    - id: recursive-cycle-clause
      sql: >-
        with recursive r as (select id, name from staff union all select s.boss_id, r.name from r join staff s on s.pay = 1)
        cycle id set looped using trail select name, looped from r
      values: {name: staff(name), looped: staff(id boss_id)}
      rows: staff(pay id boss_id)
    - id: recursive-reads-later-cte
      sql: with recursive a as (select n from b), b as (select q1 as n from budget) select n from a
      values: {n: budget(q1)}

  bigquery:
    - id: group-by-prefers-alias
      sql: select lower(region) as name, count(*) as n from customers group by name
      values: {name: customers(region), n: ""}
      rows: customers(region)
    - id: order-expression-prefers-alias
      sql: select q2 as q1 from budget order by q1 + 1 limit 1
      values: {q1: budget(q2)}
      rows: budget(q2)
    - id: array-of-structs
      sql: select array(select as struct sku, qty * id as n from unnest(items) where qty > 0) as lines from baskets
      values: {lines: baskets(items id)}
    - id: implicit-unnest-with-offset
      sql: select i.sku, pos from baskets b, b.items i with offset pos
      values: {sku: baskets(items), pos: baskets(items)}
      rows: baskets(items)
    - id: in-unnest
      sql: select ship.* except (zip) from baskets where 'a' in unnest(tags)
      values: {city: baskets(ship)}
      rows: baskets(tags)
    - id: latest-row-by-array-agg
      sql: select latest.dept from (select array_agg(b order by q1 desc limit 1)[offset(0)] as latest from budget b)
      values: {dept: budget(dept q1)}
    - id: safe-and-having-max
      sql: select safe.substr(any_value(name having max pay), 1, 2) as a, net.host(max(cast(id as string))) as b from staff
      values: {a: staff(name pay), b: staff(id)}
    - id: week-starting-on
      sql: select date_trunc(starts_at, week(monday)) as a, date_add(ends_at, interval day month) as b from shifts
      values: {a: shifts(starts_at), b: shifts(ends_at day)}
    - id: inner-union-by-name
      sql: select q1, q2 from budget inner union all by name select pay, id as q1 from staff
      values: {q1: budget(q1) staff(id)}
      required: budget(q1 q2) staff(id pay)
    - id: pipe-syntax
      sql: from staff |> where pay > 0 |> aggregate max(id) as top group by name |> select top
      values: {top: staff(id)}
      rows: staff(pay name)
    - id: select-as-value
      sql: select as value struct(dept as d, q1 as n) from budget
      values: {d: budget(dept), n: budget(q1)}
    - id: unnest-struct-literals
      sql: select label, n from budget, unnest([struct('a' as label, q1 as n), struct('b', q2)])
      values: {label: '', n: budget(q1 q2)}
      rows: budget(q1 q2)
    - id: table-argument
      sql: select score from ml.predict(model db.sch.m, table db.sch.budget)
      values: {score: budget(dept q1 q2)}
      rows: budget(dept q1 q2)
      status: partial

  redshift:
    - id: super-array
      sql: select i.sku, pos from events e, e.items as i at pos
      values: {sku: events(items), pos: events(items)}
      rows: events(items)
    - id: object-unpivot
      sql: select attr, val from events e, unpivot e.payload as val at attr
      values: {attr: events(payload), val: events(payload)}
      rows: events(payload)
    - id: convert-and-approximate
      sql: select convert(integer, max(grain)) as a, approximate count(distinct month) as b, dateadd(day, 1, max(ends_at)) as c from shifts
      values: {a: shifts(grain), b: shifts(month), c: shifts(ends_at)}
    - id: exclude-after-list
      sql: select *, q1 + 1 as more exclude (q2) from budget
      values: {dept: budget(dept), q1: budget(q1), more: budget(q1)}
      required: budget(q1 q2)

  databricks:
    - id: lateral-views
      sql: select tag, pos from baskets lateral view explode(tags) t as tag lateral view outer posexplode(items) i as pos, item
      values: {tag: baskets(tags), pos: baskets(items)}
      rows: baskets(tags items)
    - id: explode-default-name
      sql: select col from (select explode(tags) from baskets)
      values: {col: baskets(tags)}
      rows: baskets(tags)
    - id: inline
      sql: select sku from (select id, inline(items) from baskets)
      values: {sku: baskets(items)}
      rows: baskets(items)
      required: baskets(id items)
    - id: stack
      sql: select n from (select stack(2, 'a', q1, 'b', q2) as (label, n) from budget)
      values: {n: budget(q1 q2)}
      rows: budget(q1 q2)
    - id: higher-order
      sql: select aggregate(items, id, (acc, i) -> acc + i.qty) as total, exists(tags, t -> t = ship.city) as home from baskets
      values: {total: baskets(items id), home: baskets(tags ship)}
    - id: semi-join-with-hint
      sql: select /*+ broadcast(r) */ status from orders left semi join refunds r on id <=> order_id cluster by status
      values: {status: orders(status)}
      rows: orders(id) refunds(order_id)
    - id: json-path-and-version
      sql: select payload:a.b::int as b from events version as of 3
      values: {b: events(payload)}
