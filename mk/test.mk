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
	@$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS) $(CLI_LIBS) $(LIBS)
