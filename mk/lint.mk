# `make lint` and `make format`, on the whole tree or on FILES="...".

TOOLS ?= .tools
FILES ?= $(shell packaging/sources.sh)
LINT_C = $(filter %.c %.h %.cc %.cpp,$(FILES))
LINT_SHELL = $(filter %.sh .ci/run,$(FILES))
LINT_PYTHON = $(filter %.py,$(FILES))
LINT_WORKFLOWS = $(filter .github/workflows/%,$(FILES))
LINTERS := $(TOOLS)/linters/bin
ACTIONLINT ?= $(TOOLS)/actionlint/bin/actionlint

# These are a different program for each tier.
TIERED := kernels/tier.c harness/bench/ceiling_loops.c
TIDY_TARGETS = $(addprefix tidy/,$(filter-out $(TIERED) %.h,$(LINT_C))) \
    $(if $(filter $(TIERED) kernels/%.h,$(LINT_C)),$(addprefix tidy-tier/,$(NATIVE_TIERS)))
TIDY_FLAGS = $(INCLUDES) -Itests $(CPPFLAGS) $(OPENMP) -Wall -Wextra -Wshadow -Wno-psabi \
    -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=30000
GENERATED_HEADERS = $(addprefix $(BUILD)/generated/,commands.inc build_facts.h code_digest.h)

.PHONY: lint lint-format lint-shell lint-python lint-workflows format
lint:
	@$(MAKE) $(SUBMAKE_FLAGS) --keep-going lint-format $(TIDY_TARGETS) \
	    $(if $(LINT_SHELL),lint-shell) $(if $(LINT_PYTHON),lint-python) \
	    $(if $(LINT_WORKFLOWS),lint-workflows)

lint-format:
	@$(if $(LINT_C),clang-format --dry-run -Werror $(LINT_C),true)

tidy/%: $(GENERATED_HEADERS)
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -std=$(if $(filter %.c,$*),c11,c++17)

tidy-tier/%: FORCE
	@clang-tidy --quiet $(TIERED) -- $(TIDY_FLAGS) -std=c11 $(ISA_FLAGS_$*) -DTIER=$* -DTIER_IS_$*

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(LINT_SHELL)

lint-python: $(LINTERS)/ruff
	@$(LINTERS)/ruff check --quiet $(LINT_PYTHON)
	@$(LINTERS)/ruff format --quiet --diff $(LINT_PYTHON)
	@$(if $(filter-out tests/%,$(LINT_PYTHON)),$(LINTERS)/mypy --no-error-summary $(filter-out tests/%,$(LINT_PYTHON)))

lint-workflows: $(ACTIONLINT)
	@$(ACTIONLINT) $(LINT_WORKFLOWS)

format:
	$(if $(LINT_C),@clang-format -i $(LINT_C))
	$(if $(LINT_PYTHON),@$(MAKE) --silent $(LINTERS)/ruff && \
	    $(LINTERS)/ruff check --quiet --select I --fix $(LINT_PYTHON) && \
	    $(LINTERS)/ruff format --quiet $(LINT_PYTHON))

$(LINTERS)/ruff: .ci/requirements.txt
	$${HDLAB_PYTHON:-/usr/bin/python3} -m venv $(TOOLS)/linters
	$(LINTERS)/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(TOOLS)/actionlint/bin/actionlint:
	@command -v micromamba >/dev/null || \
	    { echo "Install micromamba, or set ACTIONLINT to actionlint's full path." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(abspath $(TOOLS))/actionlint" -c conda-forge actionlint=1.7.12
