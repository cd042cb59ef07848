# The tests. Each target ends with "N passed, N failed". A tests/*/*.mk joins `make test` with `test: its-target`.

.PHONY: test test-unit test-cases test-shipped test-golden refresh-golden
test: test-unit test-golden test-cases ## Run the Check suites, golden files, cases and each game's examples

# ---- Check suites ----

UNITS ?= $(basename $(notdir $(wildcard tests/unit/*.c)))
UNIT_PROGRAMS = $(UNITS:%=$(BUILD)/tests/unit/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

test-unit: $(UNIT_PROGRAMS) ## Run the Check suites, or those in UNITS="dice hex"
	@status=0; for suite in $^; do $$suite || status=1; done; exit $$status

$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_PROGRAMS): %: %.o $(BUILD)/tests/support.a $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check jansson) $(LIBRARIES) -o $@

-include $(UNIT_PROGRAMS:=.d) $(SUPPORT_OBJECTS:.o=.d)

# ---- Command-line cases and golden files ----

test-cases: $(RULEC) ## Run the command-line cases, or those in CASES="language games/risk"
	@$(PYTHON) tests/cases/run.py $(RULEC) $(CASES:%=tests/cases/%)

SHIPPED_CASES = $(or $(CASES),by_post games language maps reported)

test-shipped: prebuilt ## Run the cases through the programs that `rulec build` ships
	@CC='$(CC)' CFLAGS='$(filter-out -g,$(CFLAGS))' PREBUILT_RUNTIME=$(abspath $(PREBUILT)) \
	    $(PYTHON) tests/cases/run.py --shipped $(BUILD)/shipped $(RULEC) $(SHIPPED_CASES:%=tests/cases/%)

test-golden: $(RULEC) ## Compare output with the golden files, or those in GOLDEN="syntax"
	@$(PYTHON) tests/golden/run.py $(RULEC) $(GOLDEN:%=tests/golden/%)

refresh-golden: $(RULEC) ## Rewrite the golden files, for review with `git diff`
	@$(PYTHON) tests/golden/run.py --refresh $(RULEC) $(GOLDEN:%=tests/golden/%)

# ---- The games' own examples ----

.PHONY: test-games test-layout
test: test-games test-layout

test-layout: $(RULEC) ## Check that the games and the template are as `rulec fmt` lays them out
	@$(RULEC) fmt --check rulesdefs compiler/commands/templates && echo 'layout: 1 passed, 0 failed'

test-games: $(RULEC) ## Run the examples of each game and setting
	@status=0; for file in $(GAME_FILES); do \
	    report=$$($(RULEC) test $$file) || { status=1; echo "$$report" | sed '$$d'; }; \
	    echo "$$file: $$(echo "$$report" | tail -n 1)"; \
	done; exit $$status
