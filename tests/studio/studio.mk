# The studio, in real browsers.

.PHONY: test-studio bench-studio

in_studio = RULEC=$(abspath $(RULEC)) STUDIO=$(abspath $(STUDIO)) node

test-studio: $(STUDIO) $(RULEC) $(NODE_TOOLS) ## Use the studio in Chromium and Firefox, and run the cases through it
	@$(in_studio) tests/studio/cases.test.mjs
	@for browser in chromium firefox; do for part in writing keeping; do \
	    BROWSER=$$browser $(in_studio) tests/studio/$$part.test.mjs || exit; done; done

bench-studio: $(STUDIO) $(RULEC) $(NODE_TOOLS) ## Time how soon the studio follows an edit
	@$(in_studio) tests/studio/bench.mjs
