/* Corpora as text, so that a test can state all that it expects in one string. */
#ifndef HDLAB_TESTS_DATA_SAMPLES_H
#define HDLAB_TESTS_DATA_SAMPLES_H

#include "data/corpus.h"

/* "label:tokens|" for each sample, or "tokens|" if the corpus has no classes. The text lasts until
 * the next call. */
const char *samples_as_text(const struct corpus *corpus);

/* Writes bytes that may include NUL to the scratch folder, and returns the file's path. */
const char *scratch_write_bytes(const char *name, const char *bytes, size_t size);

#endif
