# Copy to .github/workflows/impact.yml. It expects a profiles.yml in the repository with a target `ci`, whose role
# can read production's graph, and a step of your own that fetches production's manifest.json into production/.
name: Impact

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  impact:
    runs-on: ubuntu-latest
    env:
      DBT_TARGET: ci
      DBT_ENV_SECRET_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          ref: ${{ github.event.pull_request.head.sha }}

      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install dbt and lineage
        run: |
          pip install dbt-snowflake
          dbt deps
          pipx install './dbt_packages/lineage_graph[snowflake]'

      - name: Compile the branch and its merge base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          dbt compile --defer --state "$PWD/production"
          git worktree add "$RUNNER_TEMP/base" "$(git merge-base "$BASE" HEAD)"
          dbt deps --project-dir "$RUNNER_TEMP/base"
          dbt compile --project-dir "$RUNNER_TEMP/base" --defer --state "$PWD/production"

      - name: Compare
        run: lineage diff target --base "$RUNNER_TEMP/base/target" --fail-on may_break --format markdown > impact.md

      - name: Post the report
        if: ${{ !cancelled() && hashFiles('impact.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          [ -s impact.md ] || exit 0
          gh pr comment "$NUMBER" --body-file impact.md --edit-last --create-if-none
