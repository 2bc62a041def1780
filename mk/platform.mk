# What differs between systems. This comes first, since the rest is derived from it.

# For the targets that start a make of their own: every core, unless the user gave -j or JOBS.
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
PARALLEL = $(if $(filter -j% --jobserver%,$(MAKEFLAGS)),,-j$(JOBS))
SUBMAKE_FLAGS = --no-print-directory $(PARALLEL)

ifeq ($(shell uname -s),Darwin)
# Apple's clang understands OpenMP but ships no runtime, and does not search Homebrew's folders.
BREW_PREFIX := $(shell brew --prefix 2>/dev/null)
OPENMP := -Xpreprocessor -fopenmp
override CPPFLAGS += -D_DARWIN_C_SOURCE -isystem $(BREW_PREFIX)/include \
    -isystem $(BREW_PREFIX)/opt/libomp/include
override LDFLAGS += -L$(BREW_PREFIX)/lib -L$(BREW_PREFIX)/opt/libomp/lib -lomp
endif
