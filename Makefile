# Needs make, and either uv or any Python 3. uv finds the Python of .python-version, or downloads it.
# To choose an interpreter: make demo PYTHON=/path/to/python3.14
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= $(PYTHON_VERSION)
BIN := .venv/bin
VENV_STAMP := .venv/created-$(PYTHON_VERSION)
LOCAL_UV := $(CURDIR)/.cache/uv/bin/uv
UV := $(or $(shell uv --version >/dev/null 2>&1 && echo uv),$(LOCAL_UV))

.PHONY: demo test lint uv

demo: .venv/installed
	$(BIN)/faultbot demo $(ARGS)

test: .venv/installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Packages are installed by pip, because uv does not read the mirror and proxy of a site's pip.conf.
.venv/installed: pyproject.toml $(VENV_STAMP)
	$(BIN)/pip install --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml $(VENV_STAMP)
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed

# --clear replaces an environment that is incomplete or has another Python version.
$(VENV_STAMP):
	@$(MAKE) --no-print-directory uv
	"$(UV)" run --no-project --isolated --python "$(PYTHON)" python -m venv --clear .venv
	@touch $@

# python3 runs outside the checkout: inside it, pyenv refuses to start unless it has the version of .python-version.
uv:
	@"$(UV)" --version >/dev/null 2>&1 || { cd / && python3 -m venv --clear "$(CURDIR)/.cache/uv" \
		&& "$(CURDIR)/.cache/uv/bin/pip" install --quiet --disable-pip-version-check uv; }
