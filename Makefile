# Every target installs what it needs into .venv. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test test-cluster lint generate bench pins

run: .venv/.run ## Tune a CNN on scikit-learn's digits.
	$(BIN)/meshtune run examples/digits-cnn.yaml
	@echo "To browse the study: $(BIN)/mlflow ui" >&2

test: .venv/.dev ## All tests but those that need Kubernetes.
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-cluster: .venv/.dev ## The tests that need Kubernetes. See the script.
	tests/cluster/run.sh

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench ## All of docs/benchmarks.md that needs neither a cluster nor a GPU. Takes hours.
	benchmarks/all.sh

generate: .venv/.dev ## Write the CRD, the controllers' role and the compiled pipelines.
	$(BIN)/python -m meshtune.operator manifests/operator
	$(BIN)/python -m pipelines

pins: .venv/.bench ## Pin what is installed now.
	$(BIN)/python -m pip list --format freeze --exclude meshtune --exclude pip | sed 's/+.*//' > constraints.txt

.venv/.base:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	touch $@

.venv/.run: pyproject.toml constraints.txt | .venv/.base
	$(INSTALL) --editable '.[ui,train]'
	touch $@

.venv/.dev: .venv/.run
	$(INSTALL) --editable '.[kfp]' --group dev
	touch $@

.venv/.bench: .venv/.dev
	$(INSTALL) --editable '.[bench]'
	touch $@
