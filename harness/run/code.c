#include "run/code.h"

#include "code_digest.h"

const char source_digest[] = SOURCE_DIGEST;
const char flags_digest[] = FLAGS_DIGEST;

_Static_assert(sizeof source_digest == 65, "the build needs sha256sum or shasum");
