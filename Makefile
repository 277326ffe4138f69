PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint check bench reproduce docs clean

run: $(VENV)/.run  ## Print the rank paper's table
	$(BIN)/grpcls simulate

test: lint  ## Lint, check types and run the tests
	$(BIN)/pytest -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: $(VENV)/.run  ## Rerun the papers briefly, and compare with results/
	$(BIN)/grpcls reproduce --quick --against results/papers

bench: $(VENV)/.bench  ## Time grpcls beside its peers, then survey it; DATA adds real data sets
	$(BIN)/python -m benchmarks $(DATA:%=--data %)
	$(BIN)/python -m benchmarks.survey

reproduce: $(VENV)/.run  ## Rebuild results/
	$(BIN)/grpcls reproduce --out results/papers

docs: $(VENV)/.run  ## Rebuild the references, the schema and the example files
	$(BIN)/python docs/build.py
	$(BIN)/grpcls generate examples/lots.yaml --groups 6 --output examples/lots.csv
	$(BIN)/grpcls generate examples/chains.yaml --groups 6 --output examples/chains.csv
	$(BIN)/grpcls generate examples/readings.yaml --groups 4 --output examples/readings.csv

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
