# Random rule files hold generated C against the evaluator, and the solver against brute force.

RANDOM_RULES = $(BUILD)/tests/random/random-rules
RANDOM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/random/*.c))
RANDOM_FOUND = $(BUILD)/tests/random/found

$(RANDOM_RULES): $(RANDOM_OBJECTS) $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(RANDOM_OBJECTS:.o=.d)

# tcc keeps hundreds of programs cheap; $(CC) has the warnings, and the optimiser that finds undefined behaviour.
RANDOM_QUICK_CC = --cc 'tcc -Wall' --confirm '$(CC)'
RANDOM_STRICT_CC = --cc '$(CC) -std=c99 -Wall -Wextra -Wpedantic $(filter-out -g,$(CFLAGS))'
RANDOM_FROM ?= 1
# It may be a fraction, such as 1/3, but so few files cannot be asked to reach everything.
RANDOM_TIMES ?= 1
RANDOM_THOROUGH = $(if $(findstring /,$(RANDOM_TIMES)),,--thorough)
random_run = $(RANDOM_RULES) --from $(RANDOM_FROM) --count $$(($1 * $(RANDOM_TIMES))) $2 $(RANDOM_FOUND)-$(@:test-random-%=%)

.PHONY: test-random test-random-c test-random-strict test-random-odds test-random-best test-random-lanes test-random-mutants
test: test-random

test-random: ## Try random rule files; more with RANDOM_TIMES=100, others with RANDOM_FROM=SEED
test-random: test-random-c test-random-strict test-random-odds test-random-best test-random-lanes test-random-mutants

test-random-c: $(RANDOM_RULES)
	@$(call random_run,300,$(RANDOM_THOROUGH) $(RANDOM_QUICK_CC))

test-random-strict: $(RANDOM_RULES)
	@$(call random_run,6,$(RANDOM_STRICT_CC))

test-random-odds: $(RANDOM_RULES)
	@$(call random_run,150,$(RANDOM_THOROUGH) --odds)

test-random-best: $(RANDOM_RULES)
	@$(call random_run,100,$(RANDOM_THOROUGH) --best)

test-random-lanes: $(RANDOM_RULES)
	@$(call random_run,60,$(RANDOM_THOROUGH) --lanes)

test-random-mutants: $(RANDOM_RULES)
	@$(call random_run,200,--mutate --odds $(RANDOM_QUICK_CC))
