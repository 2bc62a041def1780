/* Other programs, run without a shell. */
#ifndef HDLAB_BASE_PROCESS_H
#define HDLAB_BASE_PROCESS_H

#include "base/error.h"

#include <stdio.h>

/* Runs a program, found on PATH, with `input` (may be NULL) read from its start. Returns its
 * standard output, to be released with free(). If it fails, the error holds what it said. */
char *process_output(char *const *arguments, FILE *input, struct error *error);

#endif
