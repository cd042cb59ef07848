# Real clients of what `rulec build` ships, in each language, and of an installed rulec.

.PHONY: test-embedding
test-embedding: $(RULEC) $(NODE_TOOLS) $(LINTERS)/bin/ruff ## Test the libraries, wheel, npm package and web page
	@RULEC=$(abspath $(RULEC)) BUILD=$(abspath $(BUILD)) MYPY=$(abspath $(LINTERS))/bin/mypy \
	    $(PYTHON) -B tests/embedding/run.py $(ONLY)

ZIG ?= zig

.PHONY: test-cross
test-cross: $(RULEC) ## Pack Risk for every platform with zig, and call it under wine and qemu
	@cd tests/embedding && RULEC=$(abspath $(RULEC)) BUILD=$(abspath $(BUILD)) ZIG=$(ZIG) $(PYTHON) -B -m unittest -q cross
