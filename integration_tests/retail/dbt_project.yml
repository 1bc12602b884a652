# A sample shop. Every person, address and figure in it is made up.
name: retail
version: 1.0.0
config-version: 2
profile: retail

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

seeds:
  retail:
    +schema: raw

models:
  retail:
    staging: {+schema: staging, +materialized: view}
    intermediate: {+schema: staging, +materialized: ephemeral}
    marts: {+schema: marts, +materialized: table}
    reports: {+schema: reports, +materialized: view}
