/* What the libFuzzer targets share. */
#ifndef HDLAB_TESTS_FUZZ_FUZZING_H
#define HDLAB_TESTS_FUZZ_FUZZING_H

#include "data/corpus.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes a finding of a broken promise. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_abort(const char *condition, const char *file, int line);

/* A folder named "set" for this process, emptied and removed at exit. */
const char *fuzz_folder(void);

/* Writes a file in that folder. Its path lasts until the next call. */
const char *fuzz_write(const char *name, const uint8_t *data, size_t size);

/* Takes the bytes up to the next form feed, for an input that stands for several files. */
void fuzz_write_part(const char *name, const uint8_t **data, size_t *size);

/* What every reader promises: no empty sample, valid tokens, and labels within sorted classes. */
void fuzz_check_samples(const struct corpus *corpus);
void fuzz_check_labels(const struct corpus *corpus);

#endif
