# The job runner's part of the binary, and the digests by which it knows the code.

HARNESS_OBJECTS += $(call objects,$(call sources,run))

# The binary's own bytes would not serve: they hold the commit, which a change to the docs moves,
# and they differ between an x86 and an Arm build of the same code.
CODE_FILES := Makefile mk/kernels.mk $(sort $(wildcard include/*.h kernels/*.[ch] kernels/*/*.[ch] \
    harness/*/*.[ch] harness/*/*.cc harness/*/*.cpp harness/*/*.inc))
define_digest = printf '\#define $(1) "%s"\n' \
    "$$(cat $(2) | { sha256sum 2>/dev/null || shasum -a 256; } | cut -c 1-64)"

$(BUILD)/generated/code_digest.h: $(BUILD)/generated/flags FORCE
	@$(call refresh,$(call define_digest,SOURCE_DIGEST,$(CODE_FILES)); $(call define_digest,FLAGS_DIGEST,$<))
$(BUILD)/harness/run/code.o: $(BUILD)/generated/code_digest.h
