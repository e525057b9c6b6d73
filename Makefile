PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint constraints up down

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: .venv/installed
	$(BIN)/relmap download
	$(BIN)/relmap run examples

test: .venv/installed-dev
	$(BIN)/relmap download
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

constraints:
	uv pip compile --quiet --all-extras --universal --python-version 3.11 --no-header --no-annotate pyproject.toml \
		| grep -vE '^(torch|triton|nvidia-|cuda-)' > constraints.txt

up: .env
	docker compose up --build --detach --wait
	@echo "The workbench is at http://localhost:8003. Sign in with RELMAP_API_KEY from .env."

down:
	docker compose down

.env:
	umask 077 && $(PYTHON) -c "import secrets; \
		print(*(f'{name}={secrets.token_hex(24)}' for name in ('RELMAP_API_KEY', 'POSTGRES_PASSWORD')), sep='\n')" > $@

.DELETE_ON_ERROR:
