# libhdlab, shared and static, with its pkg-config file; and the man page.

ABI := 0
API_OBJECTS := $(call objects,$(call sources,api))
LIBRARY_STATIC := $(BUILD)/libhdlab.a
library_folder = $(or $(LIBDIR),$(library_prefix)/lib)
library_prefix = $(or $(PREFIX),/usr/local)

ifneq ($(findstring darwin,$(shell $(CC) -dumpmachine)),)
LIBRARY_SHARED := $(BUILD)/libhdlab.$(ABI).dylib
LIBRARY_LINK := $(BUILD)/libhdlab.dylib
SHARED_FLAGS = -dynamiclib -install_name '$(library_folder)/$(@F)' -Wl,-dead_strip_dylibs \
    '-Wl,-exported_symbol,_hdlab_*'
# Apple's linker has already made the hidden symbols local.
KEEP_ONLY_API := :
$(LIBRARY_SHARED): $(BUILD)/hdlab.pc
else
LIBRARY_SHARED := $(BUILD)/libhdlab.so.$(ABI)
LIBRARY_LINK := $(BUILD)/libhdlab.so
SHARED_FLAGS = -shared -Wl,-soname,$(@F) -Wl,--as-needed -Wl,--version-script=harness/api/exports.map
# OpenMP's named locks are common symbols, which cannot be local until they are given space.
MERGE_FLAGS := -Wl,-d
KEEP_ONLY_API = $(shell $(CC) -print-prog-name=objcopy) --wildcard --keep-global-symbol='hdlab_*'
$(LIBRARY_SHARED): harness/api/exports.map
endif

.PHONY: library man
all: library
library: $(LIBRARY_STATIC) $(LIBRARY_LINK) $(BUILD)/hdlab.pc
man: $(BUILD)/hdlab.1

# The linker takes from the harness only what the API reaches.
$(LIBRARY_SHARED): $(API_OBJECTS) $(HARNESS)
	@echo "LINK $@"
	@$(LINK) $(SHARED_FLAGS) -o $@ $(API_OBJECTS) $(HARNESS) $(LIBS)

$(LIBRARY_LINK): $(LIBRARY_SHARED)
	@ln -sf $(<F) $@

# An archive of the separate objects would leave inner names such as grow() to clash with the
# program's. In one object they can be local.
$(LIBRARY_STATIC): $(API_OBJECTS) $(HARNESS)
	@echo "LINK $@"
	@$(CC) -r -nostdlib $(MERGE_FLAGS) -o $(BUILD)/libhdlab.o $^
	@$(KEEP_ONLY_API) $(BUILD)/libhdlab.o
	@rm -f $@
	@$(AR) qcs $@ $(BUILD)/libhdlab.o

# pkg-config splits at spaces that are not escaped.
pc_path = $(subst $() ,\ ,$(1))
$(BUILD)/hdlab.pc: FORCE
	@$(call refresh,printf '%s\n' \
	    'prefix=$(call pc_path,$(library_prefix))' \
	    'libdir=$(call pc_path,$(library_folder))' \
	    'includedir=$(call pc_path,$(or $(INCLUDEDIR),$(library_prefix)/include))' \
	    '' \
	    'Name: hdlab' \
	    'Description: SIMD kernels and classifiers for hyperdimensional computing' \
	    'Version: $(VERSION)' \
	    'Cflags: -I$${includedir}' \
	    'Libs: -L$${libdir} -lhdlab' \
	    'Libs.private: $(filter-out -lhwloc -lnettle,$(LIBS)) $(OPENMP)')

$(BUILD)/hdlab.1: $(BUILD)/hdlab scripts/man-page.sh
	@echo "MAN $@"
	@sh scripts/man-page.sh $(BUILD)/hdlab >$@
