# Builds, tests and installs rulec. `make help` lists the targets.

VERSION = 1.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= python3
# Empty this to build with a compiler whose warnings are newer than the code.
WERROR ?= -Werror

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

# These ask pkg-config when first used, which is after `make deps` has installed it.
PACKAGES = libutf8proc gmp minizip expat zlib
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))))$(PACKAGE_CFLAGS)
PACKAGE_LIBS = $(eval PACKAGE_LIBS := $(shell pkg-config --libs $(PACKAGES)))$(PACKAGE_LIBS)

# Loading a shared library takes longer than most commands do, so these are linked in where they have an archive.
# libcsv and GMP are under the LGPL, and stay shared. Empty this to share them all.
STATIC_LIBRARIES ?= -lutf8proc -lminizip -lexpat -lz
archive_of = $(filter /%,$(if $(filter $1,$(STATIC_LIBRARIES)),$(shell $(CC) -print-file-name=$(1:-l%=lib%.a))))

LANGUAGE = -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD) $(PACKAGE_CFLAGS)
ALL_CFLAGS = $(LANGUAGE) -Wall -Wextra $(WERROR) $(CPPFLAGS) $(CFLAGS)
LIBRARIES = -Wl,--as-needed $(foreach flag,$(PACKAGE_LIBS),$(or $(call archive_of,$(flag)),$(flag))) \
    -lcsv -lm -ldl -pthread
RULEC = $(BUILD)/rulec

.PHONY: all help clean deps
all: $(RULEC) ## Build build/rulec

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
	    awk -F '|' '{ printf "make %-16s %s\n", $$1, $$2 }'

clean: ## Remove all that make wrote
	rm -rf $(BUILD) generated/*/

# In `make -j deps test`, nothing may start until the packages are there.
AFTER_DEPS = $(filter deps,$(MAKECMDGOALS))

# Each goal beside `deps` adds the groups of packages that it needs.
PACKAGE_GROUPS = $(if $(filter test% refresh-golden,$(MAKECMDGOALS)),test) $(if $(filter test-windows,$(MAKECMDGOALS)),wine) \
    $(if $(filter test-embedding,$(MAKECMDGOALS)),embedding) $(if $(filter test-editors,$(MAKECMDGOALS)),editor vsix) \
    $(if $(filter test-studio bench-studio,$(MAKECMDGOALS)),browsers studio) \
    $(filter lint bench fuzz cross vsix npm studio windows,$(MAKECMDGOALS:test-%=%))

deps: ## Install the Debian packages that are missing
	@compiler/make/install-packages build $(PACKAGE_GROUPS)

# ---- The compiler ----

MAIN = compiler/commands/main.c
SOURCES := $(filter-out $(MAIN),$(sort $(shell find compiler toolkit -name '*.c' -not -path 'toolkit/bindings/*')))
PARSERS := $(patsubst %.y,$(BUILD)/%.c,$(wildcard grammar/*.y))
SCANNERS := $(patsubst %.l,$(BUILD)/%.c,$(wildcard grammar/*.l))
GRAMMAR_HEADERS := $(PARSERS:.c=.h) $(SCANNERS:.c=.h)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(PARSERS:.c=.o) $(SCANNERS:.c=.o) $(BUILD)/embedded.o
# The compiler as a library, whose header is compiler/compiler.h. It is linked with the toolkit.
LIBRARY_OBJECTS := $(filter-out $(BUILD)/compiler/commands/% $(BUILD)/toolkit/%,$(OBJECTS))

# rulec carries the runtime, the toolkit, its templates and the games for `new --like` inside it, so that once installed
# it needs no other file.
STARTERS := $(wildcard $(addprefix rulesdefs/,skirmish symbols hex armies))
EMBEDDED := $(sort $(shell find runtime toolkit $(wildcard compiler/*/templates) $(STARTERS) -type f -not -path '*/.*' \
    -not -name README.md -not -path '*/__pycache__/*' -not -name '*~'))

$(RULEC): $(BUILD)/$(MAIN:.c=.o) $(OBJECTS)
	$(call say,LINK $@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/librulec.a: $(OBJECTS) $(BUILD)/file-list
	@rm -f $@
	@$(AR) qcs $@ $(OBJECTS)

$(BUILD)/%.o: %.c | $(GRAMMAR_HEADERS) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call say,CC $<)$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: $(BUILD)/%.c | $(GRAMMAR_HEADERS) $(AFTER_DEPS)
	$(call say,CC $<)$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.c $(BUILD)/%.h: %.y | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call say,BISON $<)bison -Wall $(WERROR) --defines=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(BUILD)/%.c $(BUILD)/%.h: %.l | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call say,FLEX $<)flex --header-file=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(BUILD)/embedded.c: compiler/make/embed $(EMBEDDED) $(BUILD)/file-list
	@compiler/make/embed $(VERSION) $(EMBEDDED) > $@

# Changes only when a file comes or goes, which no file's time would show.
$(BUILD)/file-list: FORCE
	@mkdir -p $(@D)
	@echo $(VERSION) $(SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(VERSION) $(SOURCES) $(EMBEDDED) > $@

.PHONY: FORCE

# Starts a recipe's line with a few words in place of the command. `make V=1` shows commands.
say = $(if $(V),,$(if $(findstring s,$(firstword -$(MAKEFLAGS))),@,@echo '  $1'; ))

-include $(OBJECTS:.o=.d) $(BUILD)/$(MAIN:.c=.d)

include $(wildcard compiler/make/*.mk) .ci/lint.mk tests/tests.mk $(wildcard tests/*/*.mk)
