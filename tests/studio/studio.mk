# The studio, in real browsers.

# Each is a browser and a file of tests.
STUDIO_TESTS = $(addprefix test-studio/,chromium/cases chromium/writing chromium/keeping firefox/writing firefox/keeping)

.PHONY: test-studio bench-studio $(STUDIO_TESTS)

in_studio = RULEC=$(abspath $(RULEC)) STUDIO=$(abspath $(STUDIO)) node

test-studio: $(STUDIO_TESTS) ## Use the studio in Chromium and Firefox, and run the cases through it

$(STUDIO_TESTS): test-studio/%: $(STUDIO) $(RULEC) $(NODE_TOOLS)
	@BROWSER=$(*D) $(in_studio) --test-reporter=dot tests/studio/$(*F).test.mjs

bench-studio: $(STUDIO) $(RULEC) $(NODE_TOOLS) ## Time how soon the studio follows an edit
	@$(in_studio) tests/studio/bench.mjs
