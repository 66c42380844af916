# `make demo` and `make test` need only Python 3.11 and make: they install the rest into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALLED = $(VENV)/.installed
FUZZ_ROUNDS ?= 500
CORPUS ?= $(HOME)/.cache/irlens-accuracy

# Debian's names, for the tests that compile.
COMPILER_PACKAGES = clang-22 flang-22 llvm-22 libflang-22-dev libclang-rt-22-dev libc++-22-dev libeigen3-dev \
	$(if $(shell command -v rustc),,rustc-web) \
	clang-14 clang-16 clang-19 flang-19 cmake ninja-build graphviz gdb \
	libmpich-dev libopenmpi-dev liblapacke-dev g++ gfortran libopenblas-dev
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
apt_install = @dpkg -s $(1) >/dev/null 2>&1 || \
	{ $(SUDO) apt-get update && $(SUDO) apt-get install -y --no-install-recommends $(1); }

.PHONY: demo test test-compilers test-install compilers fixtures lint fuzz bench accuracy

demo: $(INSTALLED)
	$(BIN)/irlens annotate examples/grid.O0.ll --function grid_new
	$(BIN)/irlens show examples/mesh.O0.ll init
	$(BIN)/irlens sites examples/grid.O2.ll examples/mesh.O2.ll

test: $(INSTALLED)
	$(BIN)/pytest

test-compilers: $(INSTALLED) compilers
	$(BIN)/pytest tests/compilers

test-install: $(INSTALLED)
	$(BIN)/pytest tests/install

fuzz: $(INSTALLED) compilers
	IRLENS_FUZZ_ROUNDS=$(FUZZ_ROUNDS) $(BIN)/pytest -m fuzz
	IRLENS_FUZZ_ROUNDS=$(FUZZ_ROUNDS) $(BIN)/pytest -m fuzz tests/compilers

bench: $(INSTALLED) compilers
ifdef IR
	$(BIN)/python benchmarks/speed $(IR)
else
	$(BIN)/python benchmarks/accuracy --build-only --folder $(CORPUS) lua clipper camb
	$(BIN)/python benchmarks/speed --part editing $(CORPUS)/clipper/clipper.O2.ll $(CORPUS)/camb/fortran-results.O2.ll
	$(BIN)/python benchmarks/speed --part editing --copies 10 $(CORPUS)/lua/onelua.O2.ll
	$(BIN)/python benchmarks/speed $(CORPUS)/lua/onelua.O2.ll
	$(BIN)/python benchmarks/builds.py $(CORPUS)/lua/onelua.O2.ll $(CORPUS)/clipper/*.O2.ll
	$(BIN)/python benchmarks/builds.py $(CORPUS)/camb/*.O0.ll
	$(BIN)/python benchmarks/builds.py $(CORPUS)/camb/*.O2.ll
endif

accuracy: $(INSTALLED) compilers
	$(call apt_install,pkg-config libopenblas-dev)
	$(BIN)/python benchmarks/accuracy

fixtures: $(INSTALLED) compilers
	$(BIN)/python tests/fixtures/regenerate.py

lint: $(VENV)/.linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

compilers:
	$(call apt_install,$(COMPILER_PACKAGES))

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	$(BIN)/python -m compileall -q server
	touch $@

$(VENV)/.linters: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[lint]'
	touch $@

include editors/editors.mk
