# `make check` reruns the project's baseline. CHECK_FLAGS goes to `hdlab check`.

HARNESS_OBJECTS += $(call objects,$(call sources,check))

# A data set that cannot be had leaves its variable empty, and its cases are skipped.
.PHONY: check
check: $(BUILD)/hdlab
	@CLINTOX=$$(datasets/fetch.sh $(FETCH_FLAGS) clintox) \
	    LANGUAGES=$$(datasets/fetch.sh $(FETCH_FLAGS) languages) \
	    $(BUILD)/hdlab check tests/baseline.json $(CHECK_FLAGS)

# Programs with a planted fault, which the check must catch. Each sed script names a source file on
# its first line; the patched copy is linked ahead of the archive, and so takes that file's place.
PLANTED := $(patsubst tests/check/faults/%.sed,$(BUILD)/planted/%/hdlab,$(wildcard tests/check/faults/*.sed))

$(PLANTED): $(BUILD)/planted/%/hdlab: tests/check/faults/%.sed $(CLI_OBJECTS) $(HARNESS)
	@mkdir -p $(@D)
	@echo "PLANT $*"
	@source=$$(sed -n '1s/^# //p' $<) && sed -f $< $$source >$(@D)/faulty.c && \
	    if cmp -s $$source $(@D)/faulty.c; then echo "$< no longer changes $$source" >&2; exit 1; fi
	@$(COMPILE) -O1 -c -o $(@D)/faulty.o $(@D)/faulty.c
	@$(LINK) -o $@ $(@D)/faulty.o $(CLI_OBJECTS) $(HARNESS) $(CLI_LIBS) $(LIBS)

$(BUILD)/tests/check/test_baseline: | $(PLANTED)
