# Random rule files hold generated C against the evaluator, and the solver against brute force.

RANDOM_RULES = $(BUILD)/tests/random/random-rules
RANDOM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/random/*.c))
RANDOM_FOUND = $(BUILD)/tests/random/found

$(RANDOM_RULES): $(RANDOM_OBJECTS) $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(RANDOM_OBJECTS:.o=.d)
