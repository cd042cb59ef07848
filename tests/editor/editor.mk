# The language server and formatter as programs; and real clients, which need Neovim and npm.

.PHONY: test-server test-editors sweep-editor
test: test-server

run_editor_tests = RULEC=$(abspath $(RULEC)) VSIX=$(abspath $(VSIX)) $(PYTHON) -B tests/editor/run.py

test-server: $(RULEC) ## Check the answers of `rulec lsp` and `rulec fmt`
	@$(run_editor_tests) server

test-editors: $(RULEC) $(VSIX) ## Edit a game in Neovim, and start the packed extension
	@$(run_editor_tests) clients

# At a depth of 2000 it tries every position. SWEEP_SEED picks other cuts.
SWEEP_DEPTH ?= 20

sweep-editor: $(BUILD)/tests/unit/language_server ## Try every request at many more places in the games, cut short at random
	@SWEEP_DEPTH=$(SWEEP_DEPTH) $<
