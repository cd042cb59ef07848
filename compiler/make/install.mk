# Installing rulec, and packing its sources.

PREFIX ?= /usr/local
BIN_FILE = $(DESTDIR)$(PREFIX)/bin/rulec
MAN_FILE = $(DESTDIR)$(PREFIX)/share/man/man1/rulec.1
BASH_FILE = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/rulec
STUDIO_FILE = $(DESTDIR)$(PREFIX)/share/rulec/studio.html
MANUAL = $(DESTDIR)$(PREFIX)/share/doc/rulec
MANUAL_PAGES = $(notdir $(wildcard docs/*.md))

.PHONY: install uninstall dist
install: $(RULEC) $(BUILD)/rulec.1 $(BUILD)/linked/NOTICES.txt ## Install rulec, its manual, shell completion and any studio under PREFIX
	install -D -m 755 $(RULEC) "$(BIN_FILE)"
	install -D -m 644 $(BUILD)/rulec.1 "$(MAN_FILE)"
	install -D -m 644 compiler/make/completion.bash "$(BASH_FILE)"
	install -D -m 644 -t "$(MANUAL)" $(MANUAL_PAGES:%=docs/%) $(BUILD)/linked/NOTICES.txt
	@if [ -f $(STUDIO) ]; then install -D -m 644 $(STUDIO) "$(STUDIO_FILE)"; fi

uninstall: ## Remove what `make install` put under PREFIX
	rm -f "$(BIN_FILE)" "$(MAN_FILE)" "$(BASH_FILE)" "$(STUDIO_FILE)" $(MANUAL_PAGES:%="$(MANUAL)/%") "$(MANUAL)/NOTICES.txt"
	@rmdir "$(MANUAL)" "$(dir $(STUDIO_FILE))" 2>/dev/null || true

$(BUILD)/linked/NOTICES.txt: compiler/make/linked-notices $(RULEC)
	@mkdir -p $(@D)
	@$< $(filter %.a,$(LIBRARIES)) > $@

$(BUILD)/rulec.1: compiler/make/man-page $(RULEC) docs/rulec.1.in
	@$^ > $@

# In a clone the archive holds the files that git tracks, as they now stand; elsewhere, all but what make wrote.
DIST_FILES = if [ -e .git ]; then git ls-files -z; else find . \( -path ./build -o -path './$(BUILD)' -o \
    -path './generated/*/*' -o -name node_modules -o -name __pycache__ \) -prune -o -type f -printf '%P\0'; fi

dist: ## Write build/rulec-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@$(DIST_FILES) | LC_ALL=C sort -z | tar --null -T - --transform 's|^|rulec-$(VERSION)/|S' \
	    --owner=0 --group=0 --numeric-owner -czf $(BUILD)/rulec-$(VERSION).tar.gz
	@echo 'Wrote $(BUILD)/rulec-$(VERSION).tar.gz'
