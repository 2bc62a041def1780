# `make cross` builds hdlab and the kernels' tests for the other architecture: aarch64 on an x86
# host, and x86_64 on an Arm one. tests/cross runs them under QEMU, with $(CROSS)/sysroot's libraries.

TOOLS ?= .tools
OTHER_MACHINE := $(if $(filter x86_64,$(MACHINE)),aarch64,x86_64)
CROSS := $(BUILD)/cross
CROSS_CC ?= $(OTHER_MACHINE)-linux-gnu-gcc
CROSS_GOALS ?= hdlab $(patsubst %.c,%,$(wildcard tests/kernels/test_kernels.c))
SYSROOT ?= $(TOOLS)/sysroot-$(OTHER_MACHINE)
SYSROOT_PACKAGES = libgomp1 libcmocka-dev $(filter %-dev,$(shell CC=gcc scripts/setup.sh --names build))
CROSS_PKG_CONFIG = env PKG_CONFIG_PATH= PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
    PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/$(OTHER_MACHINE)-linux-gnu/pkgconfig $(PKG_CONFIG)

.PHONY: cross cross-if-possible sysroot
sysroot: $(SYSROOT)
$(SYSROOT):
	@test -z "$$HDLAB_NO_INSTALL" || { echo "HDLAB_NO_INSTALL forbids fetching $@" >&2; exit 1; }
	@tests/cross/sysroot.sh $(if $(filter aarch64,$(OTHER_MACHINE)),arm64,amd64) $@ $(SYSROOT_PACKAGES)

cross: $(SYSROOT)
	@mkdir -p $(CROSS) && ln -sfn "$$(cd $(SYSROOT) && pwd)" $(CROSS)/sysroot
	@$(MAKE) --no-print-directory BUILD=$(CROSS) CC='$(CROSS_CC) --sysroot=$(SYSROOT)' \
	    PKG_CONFIG='$(CROSS_PKG_CONFIG)' $(addprefix $(CROSS)/,$(CROSS_GOALS))

# Where the compiler or the libraries cannot be had, tests/cross is skipped. A failed build fails.
cross-if-possible:
	@if command -v $(CROSS_CC) >/dev/null && $(MAKE) --silent sysroot; then \
	    $(MAKE) --no-print-directory cross; else rm -rf $(CROSS); fi

$(BUILD)/tests/cross/test_suites: | $(patsubst %.c,$(BUILD)/%,$(wildcard tests/kernels/test_kernels.c tests/cli/test_expected.c))
