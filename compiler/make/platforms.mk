# rulec for other platforms: WebAssembly, for npx and the studio. Debian has no build of the libraries for those, so
# their sources are fetched into $(BUILD)/libraries and compiled in.

LIBRARY_SOURCES = $(BUILD)/libraries
LIBRARY_PACKAGES = libcsv gmp utf8proc expat zlib
LIBRARY_FILES = libcsv/libcsv utf8proc/utf8proc gmp/mini-gmp/mini-gmp gmp/mini-gmp/mini-mpq \
    $(addprefix expat/expat/lib/,xmlparse xmlrole xmltok) \
    $(addprefix zlib/,adler32 crc32 inffast inflate inftrees zutil contrib/minizip/unzip contrib/minizip/ioapi)
LIBRARY_FLAGS = -Iplatforms/include -DUTF8PROC_STATIC -DXML_STATIC -DNOUNCRYPT \
    $(addprefix -isystem $(LIBRARY_SOURCES)/,libcsv utf8proc gmp/mini-gmp expat/expat/lib zlib zlib/contrib/minizip)

$(LIBRARY_SOURCES)/fetched: compiler/make/fetch-sources | $(AFTER_DEPS)
	$(call say,FETCH $(LIBRARY_PACKAGES))$< $(@D) $(LIBRARY_PACKAGES) && touch $@

$(BUILD)/NOTICES.txt: compiler/make/notices $(LIBRARY_SOURCES)/fetched
	@$< $(VERSION) $(LIBRARY_SOURCES) > $@

# All but the part that calls a C compiler.
PORTABLE_SOURCES = $(MAIN) $(filter-out compiler/commands/native.c,$(SOURCES)) $(wildcard platforms/*.c)
GENERATED_SOURCES = $(PARSERS) $(SCANNERS) $(BUILD)/embedded.c

# $1 is the platform, with sources of its own in platforms/$1, and $2 the name of the variable that holds its compiler.
define platform
$1_OBJECTS = $$(patsubst %.c,$(BUILD)/$1/%.o,$$(PORTABLE_SOURCES) $$(wildcard platforms/$1/*.c)) \
    $$(GENERATED_SOURCES:$(BUILD)/%.c=$(BUILD)/$1/%.o) $$(LIBRARY_FILES:%=$(BUILD)/$1/libraries/%.o)
$1_COMPILE = $$($2) -std=gnu11 -D_GNU_SOURCE -Dqsort=stable_sort -I. -I$(BUILD) $$(LIBRARY_FLAGS) -MMD -MP -c $$< -o $$@

$(BUILD)/$1/libraries/%.o: $$(LIBRARY_SOURCES)/fetched
	@mkdir -p $$(@D)
	$$(call say,CC $$*.c)$$($2) -w $$(LIBRARY_FLAGS) -include platforms/include/libraries.h -c $$(LIBRARY_SOURCES)/$$*.c -o $$@

$(BUILD)/$1/%.o: %.c | $$(GRAMMAR_HEADERS) $$(LIBRARY_SOURCES)/fetched
	@mkdir -p $$(@D)
	$$(call say,CC $$<)$$($1_COMPILE) -Wall -Wextra $$(WERROR)

$(BUILD)/$1/%.o: $(BUILD)/%.c | $$(GRAMMAR_HEADERS) $$(LIBRARY_SOURCES)/fetched
	@mkdir -p $$(@D)
	$$(call say,CC $$<)$$($1_COMPILE)

-include $$($1_OBJECTS:.o=.d)
endef

# ---- WebAssembly ----

# Debian's Emscripten finds its own modules for Node only so.
EMCC = NODE_PATH=/usr/share/nodejs emcc
# There is one thread.
WASM_CC = $(EMCC) -O2 -msimd128 -mbulk-memory -D_Thread_local=
$(eval $(call platform,wasm,WASM_CC))

WASM_EXPORTS = _main,_malloc,_free,_studio_open,_studio_test,_studio_answer,_studio_receive,_studio_work
WASM_WRAPPED = rulec_show_progress rulec_show_progress_until_interrupt iconv_open iconv iconv_close
WASM_LINK = $(EMCC) -O1 $(wasm_OBJECTS) --js-library platforms/wasm/imports.js \
    $(WASM_WRAPPED:%=-Wl,--wrap=%) -Wl,--strip-debug,--compress-relocations \
    -sMODULARIZE -sEXPORT_NAME=createRulec -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sWASM_BIGINT \
    -sTOTAL_STACK=4MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB \
    -sEXPORTED_FUNCTIONS=$(WASM_EXPORTS) -sEXPORTED_RUNTIME_METHODS=FS,ENV,UTF8ToString,allocateUTF8

$(BUILD)/wasm/node/rulec.js: $(wasm_OBJECTS) platforms/wasm/imports.js platforms/wasm/node_disk.js
	@mkdir -p $(@D)
	$(call say,LINK $@)$(WASM_LINK) -sENVIRONMENT=node -sNODERAWFS -sNODEJS_CATCH_EXIT=0 -sNODEJS_CATCH_REJECTION=0 \
	    --post-js platforms/wasm/node_disk.js -o $@

$(BUILD)/wasm/web/rulec.js: $(wasm_OBJECTS) platforms/wasm/imports.js
	@mkdir -p $(@D)
	$(call say,LINK $@)$(WASM_LINK) -sENVIRONMENT=worker -o $@

# ---- The package for npm ----

NPM_PACKAGE = $(BUILD)/rulec-$(VERSION).tgz
NPM_FOLDER = $(BUILD)/npm

.PHONY: npm
npm: $(NPM_PACKAGE) ## Pack rulec as WebAssembly for Node, as build/rulec-VERSION.tgz

$(NPM_FOLDER)/package.json: $(wildcard platforms/npm/*) platforms/wasm/calls.js $(BUILD)/wasm/node/rulec.js $(BUILD)/NOTICES.txt \
    $(BUILD)/studio.html
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $(filter-out %.in %/rulec.js,$^) $(BUILD)/wasm/node/rulec.wasm $(@D)
	@cp $(BUILD)/wasm/node/rulec.js $(@D)/rulec.cjs
	@sed 's/@VERSION@/$(VERSION)/' platforms/npm/package.json.in > $@

$(NPM_PACKAGE): $(NPM_FOLDER)/package.json
	$(call say,PACK $@)cd $(<D) && npm pack --loglevel=error --pack-destination $(abspath $(@D)) > $(abspath $(BUILD))/npm.log
