PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: study test lint benchmark clean

study: $(READY)
	$(BIN)/snakemake

test: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

benchmark: $(READY)
	$(BIN)/python -m benchmarks

# Raw results only. The next run computes them again.
clean:
	rm -rf results/*/raw results/replications/*/raw .snakemake

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
