/* Another program, run to its end and measured. */
#ifndef HDLAB_RUN_MEASURE_H
#define HDLAB_RUN_MEASURE_H

#include "base/error.h"

#include <jansson.h>

struct usage {
    double seconds;
    size_t peak_bytes; /* resident */
};

/* Runs an array of words, with no shell, in `folder` and with standard output in the file `output`.
 * Without a folder it runs here, and without a file it prints to standard error. Any exit status
 * but 0 is a failure. */
bool run_measured(const json_t *words, const char *folder, const char *output, struct usage *usage,
                  struct error *error);

#endif
