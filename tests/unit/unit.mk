# The suites that are not linked as the others are.

# ---- Failed allocation: the suite stands between the toolkit and the heap, and the solver's arena keeps no blocks ----

WRAP_MALLOC = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
UNPOOLED_SOLVER = $(BUILD)/tests/unit/unpooled-solver.o

$(UNPOOLED_SOLVER): toolkit/solver/solver.c $(BUILD)/toolkit/solver/solver.o
	@mkdir -p $(@D)
	$(call say,CC $@)$(CC) $(ALL_CFLAGS) -DARENA_BLOCK=0 -c $< -o $@

$(BUILD)/tests/unit/allocation: | $(UNPOOLED_SOLVER)
$(BUILD)/tests/unit/allocation: private override LDFLAGS += $(UNPOOLED_SOLVER) $(WRAP_MALLOC)
$(BUILD)/tests/unit/library $(BUILD)/tests/unit/language_server: private override LDFLAGS += $(WRAP_MALLOC)

# ---- Threads: the toolkit is compiled again for ThreadSanitizer, and takes the place of the library's copy ----

RACE_SOURCES = tests/unit/threads.c $(filter-out toolkit/cli/% toolkit/plot/%,$(filter toolkit/%,$(SOURCES)))
RACE_OBJECTS = $(RACE_SOURCES:%.c=$(BUILD)/races/%.o)

$(BUILD)/races/%.o: %.c | $(GRAMMAR_HEADERS) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call say,CC $@)$(CC) $(LANGUAGE) -g1 -fsanitize=thread -MMD -MP -c $< -o $@

$(BUILD)/races/threads: $(RACE_OBJECTS) $(BUILD)/tests/support.a $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) -fsanitize=thread $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LIBRARIES) -o $@

-include $(RACE_OBJECTS:.o=.d)

.PHONY: test-races
test-races: $(BUILD)/races/threads ## Run the toolkit's threads under ThreadSanitizer
	@CK_FORK=no TSAN_OPTIONS=halt_on_error=1 $<
