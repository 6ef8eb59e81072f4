PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal
INSTALLED := $(VENV)/installed
NODE_INSTALLED := node_modules/.installed

.PHONY: run test test-slow test-all lint lint-web format format-web crash bench

run: $(INSTALLED)
	$(BIN)/holotable demo $(ARGS)

test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(INSTALLED)
	$(PYTEST) -m slow $(ARGS)

test-all: $(INSTALLED)
	$(PYTEST) $(ARGS)

crash: $(INSTALLED)
	CRASH_KILLS=50 .ci/postgres $(BIN)/pytest --quiet tests/faults/test_crashes.py $(ARGS)

bench: $(INSTALLED) benchmarks/node_modules
	$(BIN)/python -m benchmarks.run $(ARGS)

benchmarks/node_modules: benchmarks/package.json
	cd benchmarks && npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples/scoundrels/holotable_scoundrels
	PYTHONPATH=src $(BIN)/lint-imports --no-logo

lint-web: $(NODE_INSTALLED)
	npx tsc
	npx tsc --project clients/foundry
	npx biome ci --error-on-warnings

format-web: $(NODE_INSTALLED)
	npx biome check --write

format: $(INSTALLED)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

$(INSTALLED): pyproject.toml examples/scoundrels/pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable examples/scoundrels
	touch $@

# Debian 12's own npm, 9.2, ignores the overrides in package.json.
$(NODE_INSTALLED): package.json
	npx --yes npm@10 install --silent --no-package-lock --no-audit --no-fund
	touch $@
