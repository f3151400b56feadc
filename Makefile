PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test wheel-check accuracy bench soak

run: .venv/run-ready
	@$(BIN)/polka $(ARGS)

test: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

wheel-check: .venv/run-ready
	$(BIN)/python -m scripts.check_install

accuracy: .venv/run-ready
	$(BIN)/python -m scripts.accuracy

bench: .venv/bench-ready
	$(BIN)/python -m scripts.bench $(ARGS)

soak: .venv/run-ready
	$(BIN)/python -m scripts.soak $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/run-ready: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) .
	@touch $@

.venv/%-ready: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) ".[$*]"
	@touch $@
