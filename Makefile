# Builds rulec.
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Werror
PACKAGES = libutf8proc gmp jansson minizip expat zlib
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD) $(WARNINGS) $(shell pkg-config --cflags $(PACKAGES)) $(CFLAGS)
LIBRARIES = $(shell pkg-config --libs $(PACKAGES)) -lcsv -lm -ldl -pthread

SOURCES := $(wildcard compiler/*/*.c runtime/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

all: $(BUILD)/librulec.a

$(BUILD)/librulec.a: $(OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
