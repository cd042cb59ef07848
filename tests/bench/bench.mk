# Benchmarks. They print ratios and never fail, so they are no part of `make test`; the workloads' answers are.

.PHONY: bench bench-resolvers bench-odds bench-best bench-waits bench-scaling bench-tuning bench-editor bench-bindings bench-passes test-workloads

# One after another even under `make -j`, or each would time the others.
bench: $(RULEC) ## Print every ratio of speed
	@$(MAKE) -j1 bench-resolvers bench-odds bench-best bench-waits bench-scaling bench-tuning bench-editor bench-bindings

bench-resolvers: $(RULEC) ## Time generated C and `sim` against hand-written C and LuaJIT
	@$(PYTHON) tests/bench/resolvers.py $(RULEC) $(BUILD)/bench

bench-odds: $(RULEC) ## Time `odds` against hand-written C, and Icepool if Python can import it
	@$(PYTHON) tests/bench/odds.py $(RULEC) $(BUILD)/bench

bench-best: $(RULEC) ## Time best play against hand-written C; with BEST=yahtzee, the whole of that game
	@$(PYTHON) tests/bench/best.py $(RULEC) $(BUILD)/bench $(BEST)

bench-waits: $(RULEC) ## Time commands on the games, and `sim` on two cores against one
	@$(PYTHON) tests/bench/waits.py $(RULEC)

bench-scaling: $(RULEC) ## Time `check` and `build` on rosters and tables of growing size
	@$(PYTHON) tests/bench/scaling.py $(RULEC)

bench-tuning: $(RULEC) ## Time `tune` on a roster of 12, and hold its prices against random starts
	@$(PYTHON) tests/bench/tuning.py $(RULEC)

bench-editor: $(RULEC) ## Time the language server as each game is typed in, and weigh its memory
	@$(PYTHON) -B tests/editor/bench.py $(RULEC)

bench-bindings: $(RULEC) ## Time a call from Python, JavaScript, C# and Java against one from C
	@$(PYTHON) tests/bench/bindings.py $(RULEC) $(BUILD)/bench/bindings

WITHOUT_PASS = $(BUILD)/tests/bench/without_pass

$(WITHOUT_PASS): %: %.o $(BUILD)/librulec.a
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(WITHOUT_PASS).d

bench-passes: $(RULEC) $(WITHOUT_PASS) ## Print what each pass of the optimiser is worth
	@$(PYTHON) tests/bench/resolvers.py $(RULEC) $(BUILD)/bench --passes $(WITHOUT_PASS)

test: test-workloads

test-workloads: $(RULEC) ## Check the answers to the benchmarks' workloads
	@$(PYTHON) tests/cases/run.py $(RULEC) tests/bench
