PYTHON ?= python3
BIN := .venv/bin
PLAIN := .venv/.plain
INSTALLED := .venv/.installed
SPACY_MODEL := .venv/.spacy-model

.PHONY: demo test lint plain api install constraints

demo: $(PLAIN)
	$(BIN)/gec-hub demo

test: $(SPACY_MODEL)
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python docs/api.py | diff docs/api.md - || { echo 'docs/api.md is out of date: run `make api`'; exit 1; }

# The built wheel, installed with no extras and used outside the checkout.
plain: $(INSTALLED)
	.ci/plain $(BIN)/python

api: $(INSTALLED)
	$(BIN)/python docs/api.py > docs/api.md

install: $(SPACY_MODEL)

$(PLAIN): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	$(BIN)/python -m compileall -q gec_hub
	touch $@

$(INSTALLED): $(PLAIN)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

# spaCy's model is not on PyPI. It comes from conda-forge where micromamba is at hand, or else from spaCy.
$(SPACY_MODEL): $(INSTALLED)
	$(BIN)/python -m pip show --quiet en_core_web_sm 2>/dev/null \
	|| { command -v micromamba >/dev/null \
		&& micromamba create --quiet -y -p "$(CURDIR)/.venv/spacy-model" -c conda-forge --no-deps \
			spacy-model-en_core_web_sm=3.8.0 \
		&& find .venv/spacy-model -name 'en_core_web_sm*' -prune -exec cp -R {} \
			"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" \; ; } \
	|| $(BIN)/python -m spacy download en_core_web_sm-3.8.0 --direct
	touch $@

# Pin what is installed now.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable --exclude en_core_web_sm | sed 's/+cpu$$//' > constraints.txt
