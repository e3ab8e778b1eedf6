# Needs only Python 3.11+ and make. Every target sets up .venv first.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
BENCH ?=

.PHONY: build test lint test-engines bench lock

build: $(VENV)/.build  ## Build the synthetic demo.
	$(BIN)/dbt build

test: lint  ## Run every check. It needs neither PostgreSQL nor Spark.
	scripts/ensure-chromium.sh
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# The models adapt to the columns that they find, so sqlfluff needs a built demo.
	$(BIN)/dbt build --quiet
	$(BIN)/sqlfluff lint models tests/invariants tests/guarantees

test-engines: $(VENV)/.engines  ## Check that PostgreSQL and Spark give DuckDB's marts.
	scripts/test-engines.sh $(BIN)/python

bench: $(VENV)/.test  ## Time lanewatch beside hand-written SQL. Options go in BENCH.
	$(BIN)/python -m benchmark $(BENCH)

lock:  ## Pin the newest versions that pyproject.toml allows.
	$(PYTHON) scripts/lock.py

$(VENV)/.build: pyproject.toml requirements/build.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lanewatch needs Python 3.11+. Name one with PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) install -r requirements/build.txt
	$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.test: $(VENV)/.build requirements/test.txt
	$(PIP) install -r requirements/build.txt -r requirements/test.txt
	@touch $@

$(VENV)/.engines: $(VENV)/.test requirements/engines.txt
	$(PIP) install -r requirements/build.txt -r requirements/test.txt -r requirements/engines.txt
	@touch $@
