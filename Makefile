PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal
PIP := $(BIN)/python -m pip --disable-pip-version-check

# pip compiles nothing here, so Python must keep the bytecode of the modules that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: study atlas test test-slow lint benchmark clean
.NOTPARALLEL:

study: .venv/.has-study
	$(BIN)/snakemake

atlas: .venv/.has-atlas
	$(BIN)/snakemake atlas

test: .venv/.has-test
	$(PYTEST) -m "not slow"

test-slow: .venv/.has-test
	$(PYTEST) -m slow

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

benchmark: .venv/.has-test
	$(BIN)/python -m benchmarks

# Raw results only: the folders that simlib names by a digest. The next run computes them again.
clean:
	find results -type d -path '*/raw/*' -name "$$(printf '[0-9a-f]%.0s' $$(seq 20))" \
		-prune -exec rm -r {} +
	find results -type f -path '*/raw/jobs/*.json' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Each target installs only what it needs: the project, with the extra of the same name.
.venv/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --quiet --no-compile --constraint constraints.txt \
		--editable "$(if $(filter study,$*),.,.[$*])"
	touch $@
