# Each target does its own set-up, in .venv. It needs Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4
export NO_MKDOCS_2_WARNING := 1

.PHONY: site serve test audit lint bench coverage spark publish-list

site: .venv/site.installed
	$(BIN)/baserate build -o site

serve: .venv/site.installed
	$(BIN)/baserate serve

test: .venv/test.installed
	$(PYTEST) -m "not audit"

audit: .venv/test.installed
	$(PYTEST) -m audit

lint: .venv/test.installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .

bench: .venv/test.installed .venv/peers.installed
	$(BIN)/python benchmarks/speed.py

coverage: .venv/site.installed
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/combinations.py
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/designs.py
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/intervals.py
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/risk_intervals.py

spark: .venv/site.installed .venv/spark.installed
	$(BIN)/python benchmarks/spark.py

publish-list: site
	$(BIN)/python tests/published.py site

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps -e .
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
