# kernels/tier.c is compiled once for each tier, with that tier's flags: SIMDe picks native code by
# preprocessor macro, so target attributes would silently leave it emulating.

X86_TIERS := avx2 avx512bw avx512
ARM_TIERS := neon neondot
NATIVE_TIERS := $(if $(filter x86_64,$(MACHINE)),$(X86_TIERS),$(if $(filter aarch64 arm64,$(MACHINE)),$(ARM_TIERS)))

# On Zen 3 a short loop that straddles a 64-byte line can take two thirds longer.
ISA_FLAGS_avx2 := -mavx2 -mpopcnt -falign-loops=64
ISA_FLAGS_avx512bw := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mprefer-vector-width=512
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx512bw) -mavx512vpopcntdq -mavx512vnni
ISA_FLAGS_neon :=
ISA_FLAGS_neondot := -march=armv8.2-a+dotprod

KERNEL_OBJECTS := $(call objects,kernels/dispatch.c kernels/reference.c) \
    $(NATIVE_TIERS:%=$(BUILD)/kernels/tier_%.o)

$(NATIVE_TIERS:%=$(BUILD)/kernels/tier_%.o): $(BUILD)/kernels/tier_%.o: kernels/tier.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CC $< ($*)"
	@$(COMPILE) $(ISA_FLAGS_$*) -DTIER=$* -DTIER_IS_$* -c -o $@ $<

# For the tests: every tier through SIMDe's portable code, as portable_TIER_kernels.
# It adds lanes as signed numbers, and counts on their wrapping.
PORTABLE_OBJECTS := $(addprefix $(BUILD)/kernels/portable_,$(addsuffix .o,$(X86_TIERS) $(ARM_TIERS)))
$(PORTABLE_OBJECTS): $(BUILD)/kernels/portable_%.o: kernels/tier.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CC $< (portable $*)"
	@$(COMPILE) -O1 -g0 -fwrapv -DSIMDE_NO_NATIVE -DSIMDE_NO_INLINE -DTIER=portable_$* -DTIER_IS_$* -c -o $@ $<

$(BUILD)/tests/kernels/test_portable $(BUILD)/tests/graph/test_gram: $(PORTABLE_OBJECTS)

# For the benchmarks: the reference as the compiler vectorises it, as auto_TIER_kernels.
AUTO_OBJECTS := $(NATIVE_TIERS:%=$(BUILD)/kernels/auto_%.o)
$(AUTO_OBJECTS): $(BUILD)/kernels/auto_%.o: kernels/reference.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CC $< (for $*)"
	@$(COMPILE) $(ISA_FLAGS_$*) -DTIER=auto_$* -c -o $@ $<
