# The examples and commands that the manual shows, and the editor extension.

PAGES ?= $(wildcard README.md docs/*.md)

.PHONY: test-docs refresh-docs test-editor
test: test-docs test-editor

test-docs: $(RULEC) ## Run what the manual shows, or the pages in PAGES="docs/tutorial.md"
	@$(PYTHON) tests/docs/run.py $(RULEC) $(PAGES)

refresh-docs: $(RULEC) ## Rewrite the output that the manual shows, for review with `git diff`
	@$(PYTHON) tests/docs/run.py --refresh $(RULEC) $(PAGES)

test-editor: $(RULEC)
	@$(PYTHON) tests/docs/test_editor.py $(RULEC)
