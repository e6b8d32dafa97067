# `make run` and `make test` need only make and Python 3.11 or later. They install the rest.

BIN := .venv/bin
WEB := services/gateway/web
UV := $(or $(shell command -v uv),.cache/uv/bin/uv)
CONSOLE_SOURCES := $(shell find $(WEB) -name node_modules -prune -o -type f ! -name '*.d.ts' -print)
PROTOS := $(shell find proto -name '*.proto')

# Without cached bytecode, each of the many processes that the tests start would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint lint-python lint-console generate lock bench install

run: install
	$(BIN)/adsteward up --demo

# One process more than CI has cores, since tests often wait. tests/support/sharing.py groups and orders them.
test: install
	$(BIN)/pytest -n 3 --dist loadgroup --no-loadscope-reorder

lint: lint-python lint-console

lint-python: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-console: install
	$(WEB)/node_modules/.bin/buf lint proto
	npm --prefix $(WEB) run check

# The Python of proto/, and the console's API types.
generate: install
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=libs --pyi_out=libs $(PROTOS)
	npm --prefix $(WEB) run generate

lock: | $(UV)
	$(UV) pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 --generate-hashes \
		--no-header --no-annotate -o requirements.lock
	$(UV) pip compile -q --group dev -c requirements.lock --universal --python-version 3.11 --generate-hashes \
		--no-header --no-annotate -o requirements-dev.lock

bench: install
	$(BIN)/python -m benchmarks

install: .venv/.project

.cache/uv/bin/uv:
	python3 -m venv .cache/uv
	.cache/uv/bin/pip install -q uv

# Python compiles each module when it is first imported. Most modules of the dependencies are never imported.
.venv/.dependencies: requirements.lock requirements-dev.lock | $(UV)
	$(UV) venv -q --allow-existing --python '>=3.11' .venv
	$(UV) pip install -q --python .venv --require-hashes -r requirements.lock -r requirements-dev.lock
	touch $@

# Installing the project builds the console.
.venv/.project: .venv/.dependencies pyproject.toml $(CONSOLE_SOURCES)
	$(UV) pip install -q --python .venv --no-deps --reinstall-package adsteward -e .
	touch $@
