# Real clients of what `rulec build` ships, in each language, and of an installed rulec.

.PHONY: test-embedding
test-embedding: $(RULEC) $(NODE_TOOLS) $(LINTERS)/bin/ruff ## Test the libraries, wheel, npm package and web page
	@RULEC=$(abspath $(RULEC)) BUILD=$(abspath $(BUILD)) MYPY=$(abspath $(LINTERS))/bin/mypy \
	    $(PYTHON) -B tests/embedding/run.py $(ONLY)
