# Needs only Python 3.11+ and make. Every target sets up .venv first.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
BENCH ?=
BY_FILE := -n 2 --dist loadfile --no-loadscope-reorder
QUICK := verdicts/test_planted.py load/test_inputs.py files init registry scan stores
IS_NEW_PYTHON := $(shell $(PYTHON) -c 'import sys; print("yes" * (sys.version_info >= (3, 14)))')
PINS := requirements/$(if $(IS_NEW_PYTHON),python3.14,build).txt

.PHONY: build quick test lint lint-python test-engines test-versions bench docs stand-ins lock

build: $(VENV)/.build  ## Build the synthetic demo.
	$(BIN)/dbt build

quick: lint-python  ## The inner loop: the unit tests, and the planted verdicts.
	$(BIN)/pytest $(BY_FILE) $(addprefix tests/python/,$(QUICK))

test: lint  ## Run every check. It needs neither PostgreSQL nor Spark.
	scripts/ensure-chromium.sh
	$(BIN)/pytest $(BY_FILE)

lint-python: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint: lint-python
	@# Staging adapts to the columns of the seeds, so sqlfluff needs them loaded.
	$(BIN)/dbt seed --quiet
	$(BIN)/sqlfluff lint --processes 2 models tests/invariants tests/guarantees

test-engines: $(VENV)/.engines  ## Check that PostgreSQL and Spark give DuckDB's marts.
	scripts/test-engines.sh $(BIN)/python

test-versions: $(VENV)/.test  ## Build on the oldest and the newest versions that are claimed.
	$(BIN)/pytest -n 2 -rs tests/versions

bench: $(VENV)/.test  ## Measure the targets of speed. Options go in BENCH, as in BENCH=--help.
	$(BIN)/python -m benchmark $(BENCH)

docs: $(VENV)/.build  ## Write the reference anew from the catalogs and the YAML.
	$(BIN)/python scripts/reference.py

stand-ins: build  ## List anew the columns of the models that other subjects read.
	$(BIN)/python scripts/stand_ins.py

lock:  ## Pin the newest versions that pyproject.toml allows. Run it with Python 3.11, and with 3.14.
	$(PYTHON) scripts/lock.py

$(VENV)/.build: pyproject.toml $(PINS)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lanewatch needs Python 3.11+. Name one with PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) install $(if $(IS_NEW_PYTHON),--no-deps) -r $(PINS)
	$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.test: $(VENV)/.build requirements/test.txt
	$(PIP) install -r $(PINS) -r requirements/test.txt
	@touch $@

$(VENV)/.engines: $(VENV)/.test requirements/engines.txt
	$(PIP) install -r $(PINS) -r requirements/test.txt -r requirements/engines.txt
	@touch $@
