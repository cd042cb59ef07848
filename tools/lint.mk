# The linters. `make lint FILES="compiler/ir/*.c"` checks only those C files.

FILES ?= $(shell find compiler runtime tests $(wildcard docs) -name '*.[ch]' -not -path 'tests/golden/*')
TIDY_TARGETS = $(addprefix tidy/,$(filter %.c,$(wildcard $(FILES))))

.PHONY: lint lint-c format
lint: lint-c ## Run the formatters' checks, the linters and the type checkers

lint-c: $(TIDY_TARGETS)
	@clang-format --dry-run --Werror $(wildcard $(FILES))

tidy/%: % | $(GRAMMAR_HEADERS)
	$(call say,TIDY $<)out=$$(clang-tidy --quiet $< -- $(LANGUAGE) $(TIDY_FLAGS) 2>&1) || { echo "$$out"; exit 1; }

format: ## Lay out the C as clang-format wants it
	clang-format -i $(wildcard $(FILES))
