# Each target makes the environment that it needs. Only Python and Rust are assumed.
PYTHON ?= python3
SOURCES := Cargo.toml Cargo.lock pyproject.toml $(shell find rust -name '*.rs')
KERNEL_TESTS := tests/cluster tests/relations tests/test_pairwise.py

.PHONY: demo test test-oldest lint bench study bench-environment wheel

demo: .venv/built .venv/group-demo
	.venv/bin/python examples/demo.py

test: .venv/built .venv/group-test
	.venv/bin/pytest -q
	FUZZYCORE_SIMD=avx2 .venv/bin/pytest -q $(KERNEL_TESTS)
	FUZZYCORE_SIMD=scalar .venv/bin/pytest -q $(KERNEL_TESTS)

# The wheel, on the oldest dependencies that pyproject.toml allows.
test-oldest: wheel .venv-oldest/ready
	.venv-oldest/bin/pip install -q --group oldest --group test
	.venv-oldest/bin/pip install -q --no-deps --force-reinstall dist/*.whl
	.venv-oldest/bin/pytest -q tests

lint: .venv/built .venv/group-lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/stubtest fuzzycore._core --mypy-config-file pyproject.toml
	.venv/bin/lint-imports --no-cache --no-logo
	PYO3_PYTHON=$(CURDIR)/.venv/bin/python cargo clippy --locked --quiet -- -D warnings
	cargo fmt --check
	! grep -rnE '\b(rayon|pulp)::' rust/src --exclude-dir=runtime
	! grep -rnE '\b(pyo3|numpy)::' rust/src --exclude-dir=bindings

# `make bench ONLY="closure compose"` runs the jobs whose names hold those words.
bench: bench-environment
	.venv-bench/bin/python -m benches $(ONLY)

# `make study NAME=selection DATA=folder` prints the tables of benches/studies/selection.py.
study: bench-environment
	.venv-bench/bin/python -m benches.studies $(NAME) $(if $(DATA),--data $(DATA))

# fuzzy-c-means pins numpy below 2 but runs on it, so its dependencies are in the group instead.
bench-environment: wheel .venv-bench/ready
	.venv-bench/bin/pip install -q --group bench dist/*.whl
	.venv-bench/bin/pip install -q --no-deps --force-reinstall "fuzzy-c-means>=2.3" dist/*.whl

wheel: .venv/group-build
	rm -rf dist
	VIRTUAL_ENV=$(CURDIR)/.venv .venv/bin/maturin build --release --interpreter .venv/bin/python --out dist

.venv/built: .venv/group-build $(SOURCES)
	VIRTUAL_ENV=$(CURDIR)/.venv .venv/bin/maturin develop --release
	touch $@

.venv/group-%: .venv/ready pyproject.toml
	.venv/bin/pip install -q --group $*
	touch $@

.PRECIOUS: %/ready
%/ready:
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install -q "pip>=25.1"
	touch $@
