PYTHON ?= python3
BIN := .venv/bin
STUBS ?= .

# `make install DEVICE=cpu` (or cuda, metal) overrides the detection until `DEVICE=auto`.
DEVICE := $(or $(shell cat .venv/device 2>/dev/null),auto)
BUILD_FOR := $(shell sh scripts/device.sh $(DEVICE))
ifeq ($(BUILD_FOR),)
$(error DEVICE should be auto, cpu, cuda or metal)
endif
# uv keeps a built wheel for each set of config settings, but not for each CMAKE_ARGS.
BUILD_FLAGS_cuda := --config-settings-package llama-cpp-python:cmake.define.GGML_CUDA=ON
BUILD_FLAGS_metal := --config-settings-package llama-cpp-python:cmake.define.GGML_METAL=ON
ifneq ($(BUILD_FOR),$(or $(shell cat .venv/installed 2>/dev/null),cpu))
REBUILD := --reinstall-package llama-cpp-python
.PHONY: .venv/installed
endif
export PATH := $(PATH):$(or $(CUDA_HOME),/usr/local/cuda)/bin

.PHONY: help screenshots run install gpu-check test-tools test calibration lint protos check-protos lock bench

run: install ## Fetch the starter model, start the sidecar and open the console
	$(BIN)/ethogram models pull smollm2-360m
	$(BIN)/ethogram console

install: .venv/installed ## Create .venv with the ethogram command
	@echo $(DEVICE) > .venv/device

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Ethogram needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	@echo "The first install compiles llama.cpp for $(BUILD_FOR), which takes several minutes."
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $(CMAKE_ARGS)" $(BIN)/uv pip install --python $(BIN)/python \
		--constraint requirements.lock --editable '.[dev]' $(BUILD_FLAGS_$(BUILD_FOR)) $(REBUILD) \
		--compile-bytecode
	$(BIN)/python -m compileall -q console ethogram experiments inference_server protos store
	@echo $(BUILD_FOR) > $@

test-tools: install ## Get Chromium and grpcurl, or say how to
	@sh scripts/test-tools.sh

test: test-tools ## Run the tests
	$(BIN)/pytest

calibration: install ## Check the coverage of the intervals in simulation
	$(BIN)/python -m tests.calibration
	$(BIN)/python -m tests.calibration.planning
	$(BIN)/python -m tests.calibration.stopping
	$(BIN)/python -m tests.calibration.labels

.PHONY: faults soak
faults: install ## Strike runs with 200 seeded faults, or with those of SEEDS="3 17"
	$(BIN)/python -m tests.faults $(SEEDS)

soak: install ## Harry a sidecar with 32 clients for ten minutes
	$(BIN)/python -m tests.faults.soak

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

bench: test-tools ## Time the sidecar against a Llama loop and llama-server, the console, and whole runs
	$(BIN)/python -m tests.benchmarks $(BENCH)
	$(if $(BENCH),,$(BIN)/python -m tests.benchmarks.console)
	$(if $(BENCH),,$(BIN)/python -m tests.benchmarks.scale)

gpu-check: install ## Check offload, replay and speed on the GPU, with no network
	$(BIN)/python -m tests.gpu.check $(CHECK)

.PHONY: test-servers
OLLAMA ?= $(or $(shell command -v ollama),build/ollama/bin/ollama)

build/ollama/bin/ollama:
	@command -v micromamba >/dev/null || { echo "Install Ollama or micromamba, or set OLLAMA=PATH."; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath build/ollama) --channel conda-forge 'ollama=*=cpu*'

test-servers: install $(OLLAMA) ## Run a study on a real Ollama and llama-server (Linux, as root)
	OLLAMA=$(abspath $(OLLAMA)) $(BIN)/pytest -m real_servers

.PHONY: install-ray test-cluster
install-ray: install ## Add the ray extra, for `ethogram serve --ray`
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock 'ray[serve]'

test-cluster: install-ray ## Run studies on a local Ray cluster of two nodes (Linux, as root)
	$(BIN)/ethogram models pull smollm2-135m
	sh scripts/loopback-only.sh $(BIN)/pytest -m cluster tests/inference_server/cluster

.PHONY: freeze
freeze: install ## Renew release-freeze.json after a change to a suite or a version
	$(BIN)/python -m experiments.conversation.freeze > release-freeze.json

.PHONY: dist-check promises
dist-check: test-tools ## Install the last commit as a wheel and from git, and use each elsewhere
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $(CMAKE_ARGS)" $(BIN)/python -m tests.install.check

promises: install ## Record additions to the Python API, the command's flags and the .proto
	$(BIN)/python -m tests.promises.snapshots

screenshots: test-tools ## Renew the manual's pictures of the console
	$(BIN)/python -m tests.screenshots

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "%-14s %s\n", $$1, $$2}'
