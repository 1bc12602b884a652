version: 2

# The one definition of the raw tables: the package and the loader both create them from this file.
# Raw is append-only, and is the only state. Columns may be added here, but never changed or removed.
sources:
  - name: lineage_raw
    description: What every feed has reported. Content is stored once, by hash.
    # The same reading of the setting as in macros/location/, which YAML cannot call.
    database: >-
      {{ ([target.database] + (var('lineage_schema', env_var('DBT_LINEAGE_SCHEMA', '')) or '').split('.'))[-2] }}
    schema: >-
      {{ (var('lineage_schema', env_var('DBT_LINEAGE_SCHEMA', '')) or target.schema ~ '_lineage').split('.')[-1] | lower }}
    tables:
      - name: loads
        identifier: lineage_raw_loads
        description: "One row per observation, even of no change. It is written last: nothing else of a load counts without it."
        config:
          meta: {format_version: 3}
        columns:
          - {name: load_id, data_type: varchar, description: Identifies the load.}
          - {name: format_version, data_type: integer, description: The version of these tables that the writer knew.}
          - {name: project, data_type: varchar, description: "The dbt project, or else the feed's name."}
          - {name: feed, data_type: varchar, description: "As in lineage_feeds. dbt stands for all that comes from dbt."}
          - {name: scope, data_type: varchar, description: "The part of the feed that it speaks for, such as one seed or one schema. For a withdrawal, the id of the load."}
          - {name: route, data_type: varchar, description: "dbt_run, artifacts, command, retire or withdraw."}
          - {name: target, data_type: varchar, description: "The target that wrote it, which then owns the project. Null for a load into a local file."}
          - {name: observed_at, data_type: timestamp, description: "When the dbt invocation began, in UTC."}
          - {name: observed_since, data_type: timestamp, description: "For a feed of events, the earliest; observed_at is then the latest."}
          - {name: loaded_at, data_type: timestamp, description: "When the row was written, in UTC."}
          - {name: invocation_id, data_type: varchar, description: "dbt's id of the invocation."}
          - {name: dbt_version, data_type: varchar, description: The version of dbt that ran.}
          - {name: adapter, data_type: varchar, description: "The project's adapter."}
          - {name: resources_set, data_type: varchar, description: The set of all its resources.}
          - {name: analyses_set, data_type: varchar, description: The set of its SQL analyses; null means no news.}
          - {name: catalog_set, data_type: varchar, description: The set of its catalogued tables; null means no news.}
          - {name: results_hash, data_type: varchar, description: Its rows in results; null means no news.}
          - {name: sql_at, data_type: timestamp, description: When its SQL was compiled; null if none was.}
          - {name: catalog_at, data_type: timestamp, description: When its catalog was written.}
          - {name: results_at, data_type: timestamp, description: When its last result was.}
          - {name: entries_hash, data_type: varchar, description: Its rows in entries; null means no news.}
          - {name: settings_set, data_type: varchar, description: The set of its resources' settings; null means no news.}
          - {name: annotations_set, data_type: varchar, description: The set of its resources' tags and column descriptions; null means no news.}
          - {name: usage_set, data_type: varchar, description: The set of its resources' view counts; null means no news.}

      - name: sets
        identifier: lineage_raw_sets
        description: "The members of each set. A load's set lists up to 256 buckets and a bucket lists content, so a small change stores few rows."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: set_hash, data_type: varchar, description: The hash of the members.}
          - {name: member_key, data_type: varchar, description: "A bucket's name, or a unique_id."}
          - {name: member_hash, data_type: varchar, description: The hash of the bucket or the content.}

      - name: resources
        identifier: lineage_raw_resources
        description: One row per state of a dbt resource.
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: resource_hash, data_type: varchar, description: "The hash of this row, its owners and its declared edges."}
          - {name: unique_id, data_type: varchar, description: "dbt's id."}
          - {name: node_id, data_type: varchar, description: Its node in the graph.}
          - {name: node_type, data_type: varchar, description: "dbt's resource type."}
          - {name: name, data_type: varchar, description: "dbt's name."}
          - {name: full_name, data_type: varchar, description: The name with its source or version.}
          - {name: package_name, data_type: varchar, description: The package that defines it.}
          - {name: is_latest_version, data_type: boolean, description: False for other versions of a model.}
          - {name: materialized, data_type: varchar, description: How a model is built.}
          - {name: file_path, data_type: varchar, description: Its file in the package.}
          - {name: description, data_type: varchar, description: "Its first 4,000 characters."}
          - {name: code_hash, data_type: varchar, description: Changes with its file and with config that bears on columns.}
          - {name: exposure_type, data_type: varchar, description: The kind of exposure.}
          - {name: maturity, data_type: varchar, description: "An exposure's maturity."}
          - {name: url, data_type: varchar, description: "An exposure's address."}
          - {name: criticality, data_type: varchar, description: From meta.criticality.}
          - {name: ready_by, data_type: varchar, description: From meta.ready_by.}
          - {name: parent_id, data_type: varchar, description: "A job's parent."}
          - {name: placement, data_type: varchar, description: "Its database, schema and alias as configured, which are the same on every target."}
          - {name: field_hashes, data_type: varchar, description: "JSON with a hash of each field and config that is not harmless to change. `dbt run-operation impact` compares it."}
          - {name: state, data_type: varchar, description: "draft or archived, where a BI tool says so."}
          - {name: reader_id, data_type: varchar, description: "For a chart or a dashboard, the reader that its queries are in Snowflake's history."}

      - name: settings
        identifier: lineage_raw_settings
        description: "One row per field or config of one state of a dbt resource, a macro, a unit test or the project."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: The hash of all the resource's settings.}
          - {name: setting, data_type: varchar, description: "Its name, such as grants.select. One that begins with ~ only serves to compare others."}
          - {name: shown_value, data_type: varchar, description: "Its value, less what may be a secret."}
          - {name: value_hash, data_type: varchar, description: Changes with its value.}

      - name: annotations
        identifier: lineage_raw_annotations
        description: "One row per tag or column description of a dbt resource. They are kept apart, so that a change to one changes nothing else."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: The hash of all the resource's rows here.}
          - {name: asset_id, data_type: varchar, description: The asset's node.}
          - {name: column_name, data_type: varchar, description: As it was written; null for the whole asset.}
          - {name: kind, data_type: varchar, description: "description, title (an exposure's label), tag, clears, or label: a tag that does not travel."}
          - {name: body, data_type: varchar, description: "The tag, or the description's first 4,000 characters."}

      - name: usage
        identifier: lineage_raw_usage
        description: "One row per count of a chart's or a dashboard's views. They are kept apart, so that a new count changes nothing else."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: The hash of this row and its resource's key.}
          - {name: view_count, data_type: bigint, description: As in lineage_bi_assets.}
          - {name: last_used_at, data_type: timestamp, description: As in lineage_bi_assets.}

      - name: owners
        identifier: lineage_raw_owners
        description: One row per owner that a resource declares.
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: resource_hash, data_type: varchar, description: The resource.}
          - {name: origin, data_type: varchar, description: As in lineage_owners.}
          - {name: person, data_type: varchar, description: "A name, or else the address."}
          - {name: email, data_type: varchar, description: "The address, if given."}
          - {name: has_left, data_type: boolean, description: Whether the feed says that the account is switched off.}

      - name: analyses
        identifier: lineage_raw_analyses
        description: "One row per attempt to read a resource's column lineage."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: analysis_hash, data_type: varchar, description: "The hash of the SQL, its inputs' columns and the resolver's version."}
          - {name: unique_id, data_type: varchar, description: The resource.}
          - {name: node_id, data_type: varchar, description: Its node at the time.}
          - {name: code_hash, data_type: varchar, description: "The resource's code_hash at the time."}
          - {name: sql_hash, data_type: varchar, description: The hash of the compiled SQL.}
          - {name: macro_hash, data_type: varchar, description: The hash of the macros that its code calls.}
          - {name: status, data_type: varchar, description: "parsed, partial, python, not_compiled or failed."}
          - {name: reason, data_type: varchar, description: Why it is not parsed.}
          - {name: shortfall, data_type: varchar, description: "What a fuller compile would add: inputs (their columns) or incremental (that branch)."}
          - {name: summary, data_type: varchar, description: "JSON for the loader's own use, so that it need not parse the SQL again."}
          - {name: fingerprint, data_type: varchar, description: JSON that `lineage diff` compares.}
          - {name: masked_query, data_type: varchar, description: "JSON with a model's SQL, less its comments and with hashes for its texts. `lineage diff` compares and binds it."}

      - name: columns
        identifier: lineage_raw_columns
        description: One row per column of an analysis or of a catalogued table.
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: "The analysis, or the hash of the catalogued table."}
          - {name: asset_id, data_type: varchar, description: "The table's node."}
          - {name: node_id, data_type: varchar, description: "The column's node."}
          - {name: data_type, data_type: varchar, description: From the catalog.}
          - {name: expression, data_type: varchar, description: The SQL that computes it; null for a copy.}
          - {name: logic_hash, data_type: varchar, description: Changes with any step that computes it.}
          - {name: evidence, data_type: varchar, description: How it is known to exist.}
          - {name: ordinal, data_type: integer, description: Its place in a catalogued table.}

      - name: steps
        identifier: lineage_raw_steps
        description: "One row per step by which an analysis computes a column, or decides its rows."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: The analysis.}
          - {name: column_name, data_type: varchar, description: "The last part of the column's node id; null for a step of the whole asset."}
          - {name: step_number, data_type: integer, description: As in lineage_steps.}
          - {name: step_type, data_type: varchar, description: As in lineage_steps.}
          - {name: cte_name, data_type: varchar, description: As in lineage_steps.}
          - {name: step_name, data_type: varchar, description: As in lineage_steps.}
          - {name: expression, data_type: varchar, description: As in lineage_steps.}
          - {name: inputs, data_type: varchar, description: As in lineage_steps.}

      - name: edges
        identifier: lineage_raw_edges
        description: "One row per edge of a resource, an analysis or a sighting."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: "The resource, the analysis or the sighting's content."}
          - {name: from_asset_id, data_type: varchar, description: "The asset that from_node_id is, or is a column of."}
          - {name: from_node_id, data_type: varchar, description: The upstream node.}
          - {name: to_node_id, data_type: varchar, description: The downstream node.}
          - {name: edge_type, data_type: varchar, description: "As in lineage_edges, or reads: which columns it uses of this input is known."}
          - {name: detail, data_type: varchar, description: As in lineage_edges.}
          - {name: evidence, data_type: varchar, description: As in lineage_edges.}
          - {name: is_star, data_type: boolean, description: As in lineage_edges.}
          - {name: drop_group, data_type: varchar, description: As in lineage_edges.}
          - {name: is_via_ref, data_type: boolean, description: It holds only while the resource declares from_asset_id as a parent.}
          - {name: to_asset_id, data_type: varchar, description: "For a sighting, the asset that to_node_id is, or is a column of."}

      - name: results
        identifier: lineage_raw_results
        description: "One row per build, test or freshness check in run_results.json and sources.json."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: results_hash, data_type: varchar, description: The hash of all results of one load.}
          - {name: unique_id, data_type: varchar, description: The resource.}
          - {name: status, data_type: varchar, description: "dbt's status."}
          - {name: completed_at, data_type: timestamp, description: In UTC.}
          - {name: started_at, data_type: timestamp, description: In UTC.}

      - name: entries
        identifier: lineage_raw_entries
        description: "One row per statement that a person wrote: a seed's row, or what an exposure lists in meta."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: content_hash, data_type: varchar, description: "The hash of the whole seed, or the exposure's resource_hash."}
          - {name: entry_hash, data_type: varchar, description: The hash of this row.}
          - {name: asset, data_type: varchar, description: "A name or a glob. For a link, its upstream end."}
          - {name: target, data_type: varchar, description: "A link's downstream end, a system, or the table where `asset` may name a column."}
          - {name: column_name, data_type: varchar, description: One column of the asset.}
          - {name: description, data_type: varchar, description: "A note, or a link's column as it was written."}
          - {name: status, data_type: varchar, description: "Of an owner or a system; no_columns for a link that uses none; tag or clears."}
          - {name: kind, data_type: varchar, description: "An asset's type, an owner's role, a planned change or a tag."}
          - {name: person, data_type: varchar, description: A name.}
          - {name: email, data_type: varchar, description: Their address.}
          - {name: contact, data_type: varchar, description: Another way to reach them.}
          - {name: team, data_type: varchar, description: Their team.}
          - {name: notice_days, data_type: integer, description: The notice they need.}
          - {name: dated_on, data_type: timestamp, description: "When an owner was checked, or a change is planned."}
          - {name: criticality, data_type: varchar, description: Overrides the rule.}
          - {name: cadence, data_type: varchar, description: How often the asset is made.}
          - {name: ready_by, data_type: varchar, description: "Its deadline, as HH:MM."}
          - {name: url, data_type: varchar, description: Where it is.}

      - name: sightings
        identifier: lineage_raw_sightings
        description: "One row per run of a job, or per day's queries of one shape. Its content is a set of resources, with edges."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: sighting_id, data_type: varchar, description: Identifies the run or the day's queries.}
          - {name: revision, data_type: integer, description: "Grows as more of it arrives. The highest counts, then the last loaded."}
          - {name: producer, data_type: varchar, description: "Who reports it. An edge lapses only while its producer is heard from."}
          - {name: job_id, data_type: varchar, description: What ran.}
          - {name: batch_id, data_type: varchar, description: "Runs of one job in one batch, such as mapped tasks, do not replace each other."}
          - {name: replaces, data_type: boolean, description: "Whether it is complete, and so ends the job's earlier edges."}
          - {name: model_id, data_type: varchar, description: "The node that it built, if it is dbt's own run."}
          - {name: content_hash, data_type: varchar, description: Its rows in sets and in edges.}
          - {name: status, data_type: varchar, description: "success, error or running; null for what is no run."}
          - {name: started_at, data_type: timestamp, description: In UTC.}
          - {name: seen_at, data_type: timestamp, description: "Its last event or query, in UTC."}
          - {name: query_count, data_type: integer, description: How many queries or runs it stands for.}

      - name: events
        identifier: lineage_raw_events
        description: "One row per OpenLineage event, so that later loads can complete its run."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: sighting_id, data_type: varchar, description: Its run.}
          - {name: event_type, data_type: varchar, description: As it was sent.}
          - {name: event_time, data_type: timestamp, description: In UTC.}
          - {name: batch_id, data_type: varchar, description: Its parent run.}
          - {name: body_hash, data_type: varchar, description: Its row in texts.}

      - name: texts
        identifier: lineage_raw_texts
        description: "JSON for the loader's own use: what an event says of lineage, and settings."
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: text_hash, data_type: varchar, description: The hash of the text.}
          - {name: body, data_type: varchar, description: The text.}

      - name: problems
        identifier: lineage_raw_problems
        description: One row per piece of input that was kept aside.
        columns:
          - {name: load_id, data_type: varchar, description: The load that wrote the row.}
          - {name: file_path, data_type: varchar, description: Where it was.}
          - {name: line_number, data_type: integer, description: Where it began.}
          - {name: reason, data_type: varchar, description: What is wrong with it.}
          - {name: excerpt, data_type: varchar, description: "An outline of its first 2,000 characters: keys, names and times."}
