# Before anything is compiled, a missing library is reported by its package's name.

SETUP = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/setup.sh

$(BUILD)/generated/flags: | $(BUILD)/generated/packages-found
$(BUILD)/generated/packages-found: scripts/packages.txt
	@HDLAB_NO_INSTALL=1 $(SETUP) build || { echo "On Debian or Ubuntu, 'make setup' does that." >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

.PHONY: setup
setup:
	@$(SETUP) build reproduce bench
