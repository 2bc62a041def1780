# hdlab-bench, which alone links Google Benchmark and C++; and the comparison with peers.

BENCHMARK_VERSION := $(shell command -v $(firstword $(CXX)) >/dev/null && \
    $(PKG_CONFIG) --modversion benchmark 2>/dev/null)
CEILING_OBJECTS := $(NATIVE_TIERS:%=$(BUILD)/harness/bench/ceilings_%.o)
BENCH_OBJECTS := $(call objects,$(filter-out %/ceiling_loops.c,$(call sources,bench))) \
    $(CEILING_OBJECTS) $(AUTO_OBJECTS)
PEERS ?= .peers

.PHONY: bench bench-gate peers
ifneq ($(BENCHMARK_VERSION),)
all: $(BUILD)/hdlab-bench
endif

# The second make sees what the set-up has installed.
bench:
	@$(SETUP) build bench
	@$(MAKE) --no-print-directory $(PARALLEL) all $(BUILD)/hdlab-bench

$(CEILING_OBJECTS): $(BUILD)/harness/bench/ceilings_%.o: harness/bench/ceiling_loops.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CC $< ($*)"
	@$(COMPILE) -O2 -fno-sanitize=all $(ISA_FLAGS_$*) -DTIER=$* -DTIER_IS_$* -c -o $@ $<

$(BUILD)/generated/benchmark_version.h: FORCE
	@$(call refresh,echo '#define BENCHMARK_LIBRARY "$(BENCHMARK_VERSION)"')
$(BUILD)/harness/bench/timer.o tidy/harness/bench/timer.cc: $(BUILD)/generated/benchmark_version.h

$(BUILD)/harness/bench/timer.o: harness/bench/timer.cc $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) $(INCLUDES) $(CPPFLAGS) $$($(PKG_CONFIG) --cflags benchmark) -O2 $(CXXFLAGS) -std=c++17 \
	    -fPIC -Wall -Wextra -Wshadow -MMD -MP -c -o $@ $<

$(BUILD)/bench.a: $(BENCH_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

# The C compiler links, since it knows which OpenMP and sanitizer runtimes the objects need.
CXX_RUNTIME ?= $(if $(findstring darwin,$(shell $(CC) -dumpmachine)),-lc++,-lstdc++)
BENCH_PROGRAM := $(call objects,$(addprefix harness/cli/,bench/main.c bench_options.c cli.c data_options.c)) \
    $(BUILD)/harness/bench/timer.o $(BUILD)/bench.a $(HARNESS)
$(BUILD)/hdlab-bench $(BUILD)/slowed/hdlab-bench: $(BENCH_PROGRAM)
	@echo "LINK $@"
	@$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $$($(PKG_CONFIG) --libs benchmark) \
	    $(CXX_RUNTIME) $(CLI_LIBS) $(LIBS)

$(BUILD)/tests/bench/test_plan $(BUILD)/tests/bench/test_cases: $(BUILD)/bench.a

# A second build, whose public Hamming distance is a little slower.
$(BUILD)/slowed/variants.o: harness/bench/variants.c $(BUILD)/generated/flags
	@mkdir -p $(@D)
	@$(COMPILE) -Dhdlab_hamming=slow_hamming -c -o $@ $<
$(BUILD)/slowed/hdlab-bench: $(BUILD)/slowed/variants.o $(BUILD)/tests/bench/planted/slow_hamming.o
$(BUILD)/slowed/hdlab: $(BUILD)/hdlab $(BUILD)/slowed/hdlab-bench
	@cp $< $@

# Shows that `compare --builds` passes the same code, and catches a slowdown.
bench-gate: bench
	@$(MAKE) --no-print-directory $(BUILD)/slowed/hdlab
	@sh scripts/bench-gate.sh $(BUILD)/hdlab $(BUILD)/slowed/hdlab

$(BUILD)/peers-loops.so: scripts/peers/loops.c
	@$(CC) -O2 -std=c11 -fPIC -shared -o $@ $<

peers: bench $(BUILD)/peers-loops.so
	@sh scripts/peers/install.sh '$(PEERS)'
	@'$(PEERS)/bin/python' scripts/peers/main.py '$(BUILD)' $(PEERS_FLAGS)
