# Every target sets up its own .venv first.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-all lint

run: .venv/.run
	$(BIN)/python -m launcher.cli serve $(ARGS)

test: .venv/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: .venv/.dev
	$(PYTEST) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -r requirements.txt
	$(BIN)/python -m core.models.forward.kernel
	touch $@

.venv/.dev: requirements.txt requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -r requirements-dev.txt
	$(BIN)/python -m core.models.forward.kernel
	touch $@ .venv/.run
