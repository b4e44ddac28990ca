PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench translations

demo: .venv/.installed
	$(BIN)/stepmark demo

test: .venv/.installed-test
	$(BIN)/pytest -n auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright
	$(BIN)/lint-imports

bench: .venv/.installed-bench
	$(BIN)/python benchmarks/classes.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/marking.py

translations: .venv/.installed
	$(BIN)/python tools/translations.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
