#include "base/version.h"

#include "build_facts.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

const struct build_facts build_facts = {BUILD_VERSION, BUILD_COMMIT, BUILD_MODIFIED, COMPILER,
                                        BUILD_FLAGS};
