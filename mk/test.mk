# Each tests/FOLDER/test_NAME.c is a cmocka program. The other C files of its folder, and those of
# tests/support, are linked in as needed.

TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
TEST_HELPERS := $(filter-out $(wildcard tests/*/test_*.c tests/fuzz/*.c),$(wildcard tests/*/*.c))
TEST_LIBS = $(shell $(PKG_CONFIG) --libs cmocka)

$(BUILD)/tests/%.o: FILE_FLAGS = -O1 -Itests $(shell $(PKG_CONFIG) --cflags cmocka)

$(BUILD)/tests/helpers.a: $(call objects,$(TEST_HELPERS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(TEST_PROGRAMS): %: %.o $(BUILD)/tests/helpers.a $(HARNESS)
	@$(LINK) -o $@ $(filter %.o,$^) $(filter-out $(HARNESS),$(filter %.a,$^)) $(HARNESS) \
	    $(TEST_LIBS) $(CLI_LIBS) $(LIBS)

# Programs named test_slow_NAME build the project over again, and are left to `make test-slow`.
# ONLY="data/ hdc/test_model" keeps the programs whose names begin so.
chosen = $(if $(ONLY),$(filter $(foreach name,$(ONLY),$(BUILD)/tests/$(name)%),$(1)),$(1))
SLOW_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_slow_*.c))
QUICK_TESTS := $(filter-out $(SLOW_TESTS),$(TEST_PROGRAMS))
# Instrumented code cannot run under QEMU, and is not what users install.
SANITIZED_TESTS := $(filter-out $(BUILD)/tests/cross/% $(BUILD)/tests/install/%,$(QUICK_TESTS))
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
TESTS = $(call chosen,$($(SUITE)_TESTS))

.PHONY: test test-slow test-sanitized test-setup test-run
test: test-setup
	@$(MAKE) $(SUBMAKE_FLAGS) SUITE=QUICK test-run
test-slow: test-setup
	@$(SETUP) deb ci
	@$(MAKE) $(SUBMAKE_FLAGS) SUITE=SLOW test-run
test-sanitized: test-setup
	@$(MAKE) $(SUBMAKE_FLAGS) SUITE=SANITIZED BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZE)' \
	    CXXFLAGS='-O1 -g1 $(SANITIZE)' test-run

# The rest is built by a second make, which sees the packages that this step installs.
test-setup:
	@$(SETUP) build reproduce bench test || { $(PKG_CONFIG) --exists cmocka 2>/dev/null && \
	    echo "Going on. The tests that need those packages will be skipped." >&2; }

test-run: all man $(TESTS) $(if $(filter $(BUILD)/tests/cross/%,$(TESTS)),cross-if-possible)
	@test -n "$(TESTS)" || { echo "No test program's name begins with: $(ONLY)" >&2; exit 2; }
	@HDLAB_BUILD=$(BUILD) tests/run.sh $(JOBS) $(TESTS)
