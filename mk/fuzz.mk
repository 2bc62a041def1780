# `make fuzz` runs each libFuzzer target, tests/fuzz/fuzz_NAME.c, for FUZZ_SECONDS under
# AddressSanitizer and UBSan. FUZZERS="arch model" picks some. Corpora and findings are kept in
# $(BUILD)/fuzz/NAME, and `$(BUILD)/fuzz/tests/fuzz/fuzz_NAME FILE` repeats a finding.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/fuzz_%)
FUZZ_RUNS := $(FUZZERS:%=fuzz-run-%)

.PHONY: fuzz $(FUZZ_RUNS)
fuzz: $(BUILD)/hdlab
	@$(MAKE) $(SUBMAKE_FLAGS) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) SEED_MAKER=$< \
	    CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ_RUNS)

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/tests/fuzz/fuzzing.o $(HARNESS)
	@echo "LINK $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(FUZZ_RUNS): fuzz-run-%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/$*/corpus
	@sh tests/fuzz/seeds.sh $* $(SEED_MAKER) $(BUILD)/$*/corpus
	@echo "FUZZ $* for $(FUZZ_SECONDS) s"
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 -dict=tests/fuzz/words.dict \
	    -artifact_prefix=$(BUILD)/$*/ $(BUILD)/$*/corpus 2>$(BUILD)/$*/log || \
	    { grep -v '^#[0-9]' $(BUILD)/$*/log | tail -n 80 >&2; exit 1; }
	@echo "$*: no finding. $$(tail -n 1 $(BUILD)/$*/log)"
