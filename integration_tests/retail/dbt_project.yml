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
    lineage: {+schema: stewardship, +full_refresh: true, +quote_columns: true}

models:
  retail:
    staging: {+schema: staging, +materialized: view}
    intermediate: {+schema: staging, +materialized: ephemeral}
    marts: {+schema: marts, +materialized: table}
    reports: {+schema: reports, +materialized: view}

vars:
  lineage_owners_seed: lineage_seed_owners
  lineage_assets_seed: lineage_seed_assets
  lineage_links_seed: lineage_seed_links
  lineage_systems_seed: lineage_seed_systems
  lineage_planned_changes_seed: lineage_seed_planned_changes
  lineage_tags_seed: lineage_seed_tags
  # The sample's checks are dated once, and would otherwise all grow old.
  lineage_owner_check_days: 36500
