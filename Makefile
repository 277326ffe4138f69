PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench reproduce clean

run: $(VENV)/.run  ## Print the rank paper's table
	$(BIN)/grpcls simulate

test: lint  ## Lint, check types and run the tests
	$(BIN)/pytest -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench  ## Time grpcls beside its peers; pass options in ARGS
	$(BIN)/python -m benchmarks $(ARGS)

reproduce: $(VENV)/.run  ## Rebuild results/
	$(BIN)/grpcls reproduce --out results/papers

clean:
	rm -rf $(VENV) dist

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
