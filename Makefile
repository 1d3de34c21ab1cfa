PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint

# The demo and the tests use PyTorch. It comes first and pinned, so that the range in pyproject.toml does not pull in a newer build.
$(INSTALLED): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: $(INSTALLED)
	@problem=$$($(BIN)/python -c "from autograder.sandbox import sandbox_problem as p; print(p() or '')"); \
	if [ -n "$$problem" ]; then echo "No sandbox here ($$problem). The demo class is ours, so it runs with --no-sandbox."; fi; \
	set -x; $(BIN)/autograder grade logistic_regression examples/demo_class --out out/demo --lang en --no-cache $${problem:+--no-sandbox}

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/autograder build --check
