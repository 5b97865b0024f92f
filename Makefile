# `make help` lists the targets. Each one installs what it needs into $(VENV).

PYTHON ?= python3
VENV = .venv
# An environment keeps the torch that it has, until TORCH= names another. A new one gets the version that made the
# records. That has no wheel for macOS 13 or CentOS 7, where 2.6.0 has. Intel Macs have none after 2.2.2.
INSTALLED_TORCH := $(patsubst torch-%.dist-info,%,$(notdir $(wildcard $(VENV)/lib/*/site-packages/torch-*.dist-info)))
TORCH = $(or $(INSTALLED_TORCH),2.13.0)
BIN = $(abspath $(VENV))/bin

OPTIONS = PROFILE SEEDS ONLY JOBS FRESH SCHEDULER MINUTES
$(foreach name,$(OPTIONS),$(eval $(name) =))  # only the command line sets them, not the environment
export $(OPTIONS) TORCH

GIVEN := $(foreach name,$(.VARIABLES),$(if $(filter command line,$(origin $(name))),$(name)))
$(foreach name,$(filter-out $(OPTIONS) PYTHON VENV TORCH,$(GIVEN)),$(error Unknown option $(name). Choose from: $(OPTIONS) PYTHON VENV TORCH))
$(if $(filter-out 0 1,$(FRESH)),$(error FRESH must be 1 or 0, not '$(FRESH)'))

# The shell reads the values from the environment, so that they stay text.
NOP_PAPER = "$(BIN)/nop" paper $${PROFILE:+--profile="$$PROFILE"} $${SEEDS:+--seeds="$$SEEDS"} $${ONLY:+--only="$$ONLY"} \
	$${JOBS:+--jobs="$$JOBS"} $${SCHEDULER:+--scheduler="$$SCHEDULER"} $${MINUTES:+--minutes="$$MINUTES"} \
	$(if $(filter 1,$(FRESH)),--fresh)
PAPER_EXTRA = $(VENV)/.has-$(if $(SCHEDULER),dask,paper)

.PHONY: help paper verify pdf test bench lab export pictures docs another-torch

help: ## list the targets and their options
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1:\2/p' Makefile | awk -F: '{printf "make %-10s%s\n", $$1, $$2}'
	@printf '\nOptions of paper and verify:\n'
	@printf '  %-27s%s\n' PROFILE=smoke 'smoke, cpu (the default) or paper; for pdf too' \
		SEEDS=0,1 'instead of the seeds in settings.ini' ONLY=darcy,dnop 'studies, benchmarks and run ids' \
		JOBS=4 'notebooks at once; by default one to a GPU or core' FRESH=1 'train recorded runs too (paper only)' \
		MINUTES=90 'stop training after that long; the next call goes on (paper only)' \
		SCHEDULER=tcp://host:8786 'train on a Dask cluster' TORCH=2.6.0 'the version to install; for every target'

paper: $(PAPER_EXTRA) ## train the runs that lack a record, then write every table and figure
	@exec $(NOP_PAPER)

verify: $(PAPER_EXTRA) ## retrain a few recorded runs and compare them with their records
	@exec $(NOP_PAPER) --verify

pdf: $(VENV)/.has-paper ## typeset the tables and figures as tables/results.pdf (needs pdflatex)
	@exec $(NOP_PAPER) --pdf

test: $(VENV)/.has-dev ## lint, check types, and run every notebook and the smoke profile
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy" nop & types=$$!; "$(BIN)/pytest" --numprocesses 2 --dist worksteal; tests=$$?; wait $$types && exit $$tests

bench: $(VENV)/.has-dask $(VENV)/.has-files $(VENV)/.has-peers ## time the decoder and KNOP against their peers
	mkdir -p build/notebooks
	JUPYTER_PATH="$(BIN)/../share/jupyter" "$(BIN)/papermill" --log-output nbs/experiments/speed.ipynb build/notebooks/speed.ipynb

lab: $(VENV)/.has-lab ## open the notebooks in JupyterLab
	PATH="$(BIN):$$PATH" "$(BIN)/jupyter-lab" --notebook-dir=. nbs/index.ipynb

export: $(VENV)/.has-dev ## write nop/ again from the notebooks
	find nop -name '*.py' -delete
	"$(BIN)/nbdev-export"

pictures: $(VENV)/.has-dev ## run the notebooks that store outputs again, in place; ONLY=neural,13_knop picks some
	PATH="$(BIN):$$PATH" JUPYTER_PATH="$(BIN)/../share/jupyter" "$(BIN)/python" nbs/pictures.py --only="$$ONLY"

# nbdev writes the site's configuration among the notebooks, so the site is built from a copy, which differs thus:
# - The tables and figures are inside it, so the links to them are moved. Their pages are as wide as the window.
# - A link to a heading is in lower case, as Quarto wants it. The notebooks keep the heading's case, for JupyterLab.
# - No cell is marked for export, since nbdev would hide those cells, and the text explains them.
docs: $(VENV)/.has-dev ## build the site in build/site/_docs (needs Quarto)
	@command -v quarto >/dev/null || { echo "make docs needs Quarto: https://quarto.org" >&2; exit 1; }
	rm -rf build/site && mkdir -p build/site && cp -R nbs nop pyproject.toml settings.ini build/site
	cp -R tables figures build/site/nbs && cd build/site/nbs && rm -r tables/runs tables/models && mv tables/README.md tables/index.md \
		&& perl -pi -e 's{\]\(((?:\.\./)*)\.\./(tables|figures)/}{]($$1$$2/}g; s{tables/README\.md([)#])}{tables/index.md$$1}g' \
		*.ipynb */*.ipynb */*/*.ipynb \
		&& perl -pi -e 's{(\]\((?:[\w./-]+\.ipynb)?#)([\w-]+\))}{$$1\L$$2}g' *.ipynb */*.ipynb */*/*.ipynb \
		&& perl -0pi -e 's{\]\(((?:\.\./)+)nbs/}{]($$1}g; s{\A}{---\npage-layout: full\ntoc-location: left\nformat-links: false\n---\n\n}' \
		tables/*.md tables/*/*.md \
		&& perl -ni -e 'print unless /^ *"#\| export\\n",$$/' cli.ipynb examples.ipynb progress.ipynb */*.ipynb */*/*.ipynb
	cd build/site && PATH="$(BIN):$$PATH" nbdev-docs

# One stamp for each extra. torch goes first and pinned, since it is the version that made the records.
# The lock makes a second `make` wait, and not install into the same environment at once.
LOCKED = $(PYTHON) -c 'import fcntl, os, sys; lock = open("build/install.lock", "w"); fcntl.flock(lock, fcntl.LOCK_EX); sys.exit(os.system(sys.argv[1]) != 0)'
INSTALL = "$(BIN)/pip" install --quiet --disable-pip-version-check

$(VENV)/.has-%: pyproject.toml $(if $(filter $(TORCH) $(TORCH)+%,$(INSTALLED_TORCH)),,another-torch)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later. Name one with PYTHON=")'
	@echo "Installing the $* extra into $(VENV)" && mkdir -p build
	@$(LOCKED) 'test -x "$(BIN)/pip" || $(PYTHON) -m venv "$(VENV)"'
	@$(LOCKED) '$(INSTALL) "torch==$$TORCH"' || { echo "pip could not install torch $$TORCH: its reason is above. If it found \
	no such version for this system, use TORCH=2.6.0 on macOS 13 or CentOS 7. For an Intel Mac, see the manual on reproducing." >&2; exit 1; }
	@$(LOCKED) '$(INSTALL) --editable ".[$*]"'
	@touch "$@"
