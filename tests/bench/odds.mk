# Exact odds beside Icepool, if Python can import it, and beside solvers written by hand.

.PHONY: bench-odds
bench: bench-odds

bench-odds: $(RULEC) ## Time `odds` against Icepool and hand-written C
	@$(PYTHON) tests/bench/odds.py $(RULEC) $(BUILD)/bench
