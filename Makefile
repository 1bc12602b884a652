PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest
ARTIFACTS ?=
BI_PORT ?= 8088

# Without bytecode, each start of dbt compiles it again.
unexport PYTHONDONTWRITEBYTECODE
export DO_NOT_TRACK := 1
export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export npm_config_update_notifier := false

.PHONY: install demo explore bi-demo lint lint-js bench lock clean
.PHONY: test test-postgres test-snowflake test-snowflake-account test-dbt-versions test-install test-explorer test-bi

install: .venv/.installed

demo: install
	@$(BIN)/lineage demo

explore: install
	@test -f lineage_demo/retail.duckdb || $(BIN)/lineage demo > /dev/null
	@$(BIN)/lineage explore --project-dir lineage_demo

bi-demo: install .venv-superset/.installed
	$(BIN)/lineage demo --dir target/bi-demo > /dev/null
	@.venv-superset/bin/python bi/serve.py target/bi-demo/retail.duckdb --port $(BI_PORT)

test: install
	$(PYTEST) --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-postgres: install
	$(PYTEST) integration_tests/tests --engine postgres

test-snowflake: install .venv-emulator/.installed
	$(PYTEST) integration_tests/tests --engine snowflake $(EMULATOR_SKIPS:%=--ignore integration_tests/tests/test_%.py)

# Needs SNOWFLAKE_TEST_PROFILE: see docs/warehouses.md.
test-snowflake-account: install
	$(PYTEST) integration_tests/tests --engine snowflake-account

test-dbt-versions: install .venv-dbt-1.10/.installed .venv-dbt-1.12/.installed
	$(PYTEST) integration_tests/tests/test_dbt_versions.py --dbt .venv-dbt-1.10/bin/dbt --dbt .venv-dbt-1.12/bin/dbt

# This and the next two need Chromium, on PATH or in CHROMIUM.
test-install: install
	$(PYTEST) integration_tests/tests/test_install.py -m install

test-explorer: install
	$(PYTEST) integration_tests/explorer

test-bi: install .venv-superset/.installed
	$(BIN)/lineage demo --dir target/bi-test > /dev/null
	LINEAGE_BI_GRAPH=target/bi-test/retail.duckdb .venv-superset/bin/pytest bi

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/sqlfluff lint models

# Needs Node 20 or later.
lint-js: node_modules/.package-lock.json
	npm run --silent lint

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# See docs/figures.md. With ARTIFACTS, a dbt target folder, it times only the commands on that.
bench: export PYTHONPATH := scripts/tests:integration_tests/tests
bench: install
	$(BIN)/python benchmarks/parse_speed.py $(ARTIFACTS)
	$(BIN)/python benchmarks/answers.py $(ARTIFACTS)
	$(BIN)/python benchmarks/explorer.py $(ARTIFACTS)
	$(if $(ARTIFACTS),$(BIN)/python benchmarks/release.py project --artifacts $(ARTIFACTS),for name in release scale run_operation history events bi; do $(BIN)/python benchmarks/$$name.py || exit; done)

.venv/.installed: requirements/dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements/dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

.venv-%/.installed: requirements/%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-deps --requirement $<
	@touch $@

# Needs uv.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(COMPILE) pyproject.toml requirements/dev.in --all-extras --output-file requirements/dev.txt
	for name in emulator dbt-1.10 dbt-1.12 superset; do \
		$(COMPILE) requirements/$$name.in --overrides requirements/overrides.in --output-file requirements/$$name.txt; \
	done

clean:
	rm -rf .venv .venv-* node_modules lineage_demo target logs
