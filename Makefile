# Builds hdlab into $(BUILD). Further targets are in mk/, a file for each job.

VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -g1
include mk/platform.mk
OPENMP ?= -fopenmp
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))

PACKAGES := libutf8proc zlib jansson hwloc nettle
PACKAGE_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -lcsv -lm
INCLUDES := -I. -Iharness -Iinclude -I$(BUILD)/generated -D_GNU_SOURCE $(PACKAGE_CFLAGS)

# These come after CFLAGS, because identical results on every machine depend on them.
REQUIRED_CFLAGS := -std=c11 -ffp-contract=off -fno-fast-math -fno-math-errno $(OPENMP) -fPIC \
    -fvisibility=hidden -Wall -Wextra -Wshadow -Wno-psabi
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(REQUIRED_CFLAGS) $(FILE_FLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(OPENMP) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
sources = $(wildcard $(addsuffix /*.c,$(addprefix harness/,$(1))))

.PHONY: all clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/hdlab

include mk/kernels.mk

# Everything below the command line. The tests link it too.
HARNESS := $(BUILD)/harness.a
HARNESS_OBJECTS := $(KERNEL_OBJECTS) $(call objects,$(call sources,base data hdc api graph search report))
CLI_OBJECTS := $(call objects,$(call sources,cli))

include $(filter-out mk/kernels.mk mk/platform.mk,$(wildcard mk/*.mk))

$(HARNESS): $(HARNESS_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/hdlab: $(CLI_OBJECTS) $(HARNESS)
	@echo "LINK $@"
	@$(LINK) -o $@ $^ $(CLI_LIBS) $(LIBS)

$(BUILD)/%.o: %.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c -o $@ $<

# Rewrites $@ only if its text changes, so that nothing is rebuilt without cause.
refresh = mkdir -p $(@D) && { $(1); } >$@.$$$$ && { cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@; }

$(BUILD)/generated/flags: FORCE
	@$(call refresh,echo '$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED_CFLAGS)')

# Each harness/cli/cmd_NAME.c defines NAME_command.
$(BUILD)/generated/commands.inc: FORCE
	@$(call refresh,printf 'COMMAND(%s)\n' $(sort $(patsubst harness/cli/cmd_%.c,%,$(wildcard harness/cli/cmd_*.c))))
$(BUILD)/harness/cli/main.o: $(BUILD)/generated/commands.inc

$(BUILD)/generated/build_facts.h: FORCE
	@$(call refresh,sh scripts/build-facts.sh '$(VERSION)' '$(CFLAGS) $(REQUIRED_CFLAGS)')
$(BUILD)/harness/base/version.o: $(BUILD)/generated/build_facts.h

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
