# The studio: rulec as WebAssembly, an editor and the manual, in one page. Its libraries come from npm.

STUDIO = $(BUILD)/studio.html
STUDIO_TOOLS = studio/node_modules/.package-lock.json
STUDIO_SOURCES := $(shell find studio toolkit/bindings/page docs rulesdefs compiler/commands/templates platforms/wasm \
    -name node_modules -prune -o -type f -print)

.PHONY: studio
studio: $(STUDIO) ## Build the studio, for any browser, as build/studio.html

$(STUDIO_TOOLS): studio/package-lock.json | $(AFTER_DEPS)
	cd studio && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

$(STUDIO): $(BUILD)/wasm/web/rulec.js $(BUILD)/NOTICES.txt $(STUDIO_TOOLS) $(STUDIO_SOURCES)
	$(call say,JOIN $@)node studio/build.js $< $(BUILD)/NOTICES.txt $@
