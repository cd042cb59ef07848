# Benchmarks. They print ratios and never fail, so they are no part of `make test`; the workloads' answers are.

.PHONY: bench bench-resolvers bench-passes test-workloads
bench: bench-resolvers ## Print every ratio of speed

bench-resolvers: $(RULEC) ## Time generated C and `sim` against hand-written C and LuaJIT
	@$(PYTHON) tests/bench/resolvers.py $(RULEC) $(BUILD)/bench

WITHOUT_PASS = $(BUILD)/tests/bench/without_pass

$(WITHOUT_PASS): %: %.o $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(WITHOUT_PASS).d

bench-passes: $(RULEC) $(WITHOUT_PASS) ## Print what each pass of the optimiser is worth
	@$(PYTHON) tests/bench/resolvers.py $(RULEC) $(BUILD)/bench --passes $(WITHOUT_PASS)

test: test-workloads

test-workloads: $(RULEC) ## Check the answers to the benchmarks' workloads
	@$(PYTHON) tests/cases/run.py $(RULEC) tests/bench
