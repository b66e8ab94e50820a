PYTHON ?= python3
BIN := .venv/bin
STUBS ?= .

.PHONY: run install test lint protos check-protos lock bench

run: install ## Fetch the starter model, start the sidecar and open the console
	$(BIN)/ethogram models pull smollm2-360m
	$(BIN)/ethogram console

install: .venv/installed ## Create .venv with the ethogram command

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Ethogram needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	@echo "The first install compiles llama.cpp, which takes several minutes."
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $(CMAKE_ARGS)" $(BIN)/uv pip install --python $(BIN)/python \
		--constraint requirements.lock --editable '.[dev]'
	@touch $@

test: install ## Run the tests
	$(BIN)/pytest

lint: install ## Check style, types and the arrows between packages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

protos: install ## Generate the gRPC stubs
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -I . protos/inference.proto \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet,only_sync:$(STUBS)

check-protos: ## Fail if the generated stubs are stale
	@rm -rf build/stubs && mkdir -p build/stubs
	$(MAKE) protos STUBS=build/stubs
	for stub in build/stubs/protos/*; do cmp $$stub protos/$${stub##*/} || exit 1; done

lock: | $(BIN)/uv ## Pin every dependency in requirements.lock
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate --output-file requirements.lock
