# The extension for Visual Studio Code. Its libraries come from npm, and are joined into one file with their notices.
# It carries the package for npm, less the studio.

EXTENSION = grammar/vscode
EXTENSION_TOOLS = $(EXTENSION)/node_modules/.package-lock.json
VSIX = $(BUILD)/rulec-$(VERSION).vsix
PACKED = $(BUILD)/vscode

.PHONY: vsix
vsix: $(VSIX) ## Pack the extension for VS Code as build/rulec-VERSION.vsix

$(EXTENSION_TOOLS): $(EXTENSION)/package-lock.json | $(AFTER_DEPS)
	cd $(EXTENSION) && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error

$(VSIX): $(EXTENSION_TOOLS) $(wildcard $(EXTENSION)/*.*) $(BUILD)/npm/package.json
	@rm -rf $(PACKED) && mkdir -p $(PACKED)/dist
	@cp -r $(NPM_FOLDER) $(PACKED)/dist/rulec && rm $(PACKED)/dist/rulec/studio.html
	@cp $(addprefix $(EXTENSION)/,package.json README.md language-configuration.json rulec.tmLanguage.json) $(PACKED)
	@$(EXTENSION)/node_modules/.bin/esbuild $(EXTENSION)/extension.js --bundle --minify --platform=node \
	    --external:vscode --log-level=warning --outfile=$(PACKED)/dist/extension.js
	@cd $(EXTENSION) && npm ls --omit=dev --all --parseable | sed 1d | while read -r library; do \
	    printf '==== %s\n' "$${library##*/}" && cat "$$library"/[Ll][Ii][Cc][Ee][Nn]* || exit; \
	done > $(abspath $(PACKED))/dist/NOTICES.txt
	$(call say,VSCE $@)cd $(PACKED) && $(abspath $(EXTENSION))/node_modules/.bin/vsce package --no-dependencies \
	    --allow-missing-repository --skip-license --out $(abspath $@) > /dev/null
