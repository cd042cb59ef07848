# rulec for other platforms must give the bytes that the native one does.

.PHONY: test-npm

# Installed as a user would, from the archive.
$(BUILD)/npx/node_modules/.bin/rulec: $(NPM_PACKAGE)
	@rm -rf $(BUILD)/npx && mkdir -p $(BUILD)/npx
	@npm install --offline --no-audit --no-fund --loglevel=error --prefix $(BUILD)/npx $(abspath $<) > $(BUILD)/npx/log
	@touch $@

test-npm: $(BUILD)/npx/node_modules/.bin/rulec $(RULEC) ## Run the cases through the package for npm
	@NO_MEMORY_CAP=1 TIME_SCALE=4 $(PYTHON) tests/cases/run.py --ported $(abspath $<) $(RULEC) $(CASES:%=tests/cases/%)
	@$(PYTHON) tests/platforms/test_processes.py $(abspath $<)
