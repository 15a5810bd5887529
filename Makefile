PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run setup demo test test-scaled lint bench

run: $(INSTALLED)
	@exec $(BIN)/kith serve

setup: $(INSTALLED)

demo: $(INSTALLED)
	@exec $(BIN)/kith demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

# Needs PostgreSQL, Redis and nginx to be installed. The tests start their own.
test-scaled: $(INSTALLED)
	KITH_TEST_SCALED=1 $(MAKE) test

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ARGS)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kith needs Python 3.11 or later.")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
