# The linters. `make lint-c FILES="compiler/ir/*.c"` checks only those C files.

.PHONY: lint lint-c lint-python lint-javascript lint-shell lint-manual format
lint: lint-c lint-python lint-javascript lint-shell lint-manual ## Run the formatters' checks, linters and type checkers

# Where ruff and mypy are, or will be put.
LINTERS ?= $(BUILD)/linters
NODE_TOOLS = .ci/node_modules/.package-lock.json

sources = $(shell find .ci compiler docs grammar platforms rulesdefs runtime studio tests toolkit -name node_modules -prune -o \
    -name '*.files' -prune -o -type f \( $1 \) -print)

# ---- C ----

FILES ?= $(call sources,-name '*.[ch]' -o -name '*.cpp')
# Clients of generated libraries cannot be parsed without them. tests/embedding compiles those, with -Werror.
CLIENTS = docs/embedding/% tests/bench/calls/% tests/embedding/%
TIDY_TARGETS := $(addprefix tidy/,$(filter-out $(CLIENTS),$(filter %.c,$(wildcard $(FILES)))))

lint-c: $(TIDY_TARGETS)
	@clang-format --dry-run --Werror $(wildcard $(FILES))

# The analyzer cannot see what kind a type's description gives, and so reads each value as every other kind too.
tidy/tests/unit/core_values.c: TIDY_CHECKS = -clang-analyzer-core.*Undef*,-clang-analyzer-core.uninit*,-clang-analyzer-core.CallAndMessage

# Code for Windows is read as MinGW reads it.
tidy/platforms/windows/% tidy/toolkit/cli/windows.c: LANGUAGE = \
    --target=x86_64-w64-mingw32 --sysroot=/usr/x86_64-w64-mingw32 -std=gnu11 -D_GNU_SOURCE -I. $(WINDOWS_INCLUDES)

tidy/%: % | $(GRAMMAR_HEADERS)
	$(call say,TIDY $<)out=$$(clang-tidy --quiet --checks='$(TIDY_CHECKS)' $< -- $(LANGUAGE) $(TIDY_FLAGS) 2>&1) || \
	    { echo "$$out"; exit 1; }

format: $(LINTERS)/bin/ruff $(NODE_TOOLS) ## Lay out the C, Python and JavaScript as their formatters want
	clang-format -i $(wildcard $(FILES))
	$(LINTERS)/bin/ruff format --quiet
	$(PRETTIER) --write

# ---- Python ----

# Each script is checked alone, since several share a name. Tests and workloads need no types.
TYPED_PYTHON = toolkit/bindings/python toolkit/bindings/pack $(filter-out toolkit/% $(CLIENTS) tests/cases/%/inputs.py, \
    $(call sources,-name '*.py' -not -name 'test_*' -not -path 'tests/bench/*/*'))

lint-python: $(LINTERS)/bin/ruff
	$(LINTERS)/bin/ruff check --quiet
	$(LINTERS)/bin/ruff format --quiet --check
	@for source in $(TYPED_PYTHON); do \
	    $(LINTERS)/bin/mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $$source || exit; done

$(LINTERS)/bin/ruff: | $(AFTER_DEPS)
	.ci/install-python-linters $(abspath $(LINTERS))

# ---- The rest ----

PRETTIER = .ci/node_modules/.bin/prettier --log-level warn --print-width 120 \
    $(call sources,-name '*.js' -o -name '*.[cm]js' -o -name '*.ts' -o -name '*.mts')

lint-javascript: $(NODE_TOOLS) $(EXTENSION_TOOLS) $(STUDIO_TOOLS)
	$(PRETTIER) --check
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.js .
	.ci/node_modules/.bin/tsc --project .ci
	.ci/node_modules/.bin/tsc --project $(EXTENSION)
	.ci/node_modules/.bin/tsc --project studio
	.ci/node_modules/.bin/tsc --project platforms

$(NODE_TOOLS): .ci/package-lock.json | $(AFTER_DEPS)
	cd .ci && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

lint-shell: | $(AFTER_DEPS)
	shellcheck compiler/make/completion.bash $(shell grep -lE '^#!.*\b(ba)?sh$$' $(call sources,-perm -u+x))

lint-manual: $(BUILD)/rulec.1
	! groff -man -ww -z $< 2>&1 | grep .
