/* Questions about paths. */
#ifndef HDLAB_BASE_PATHS_H
#define HDLAB_BASE_PATHS_H

#include "base/error.h"

/* The full path of the running program, to be released with free(). */
char *path_of_program(struct error *error);

/* Whether both name one regular file that exists. */
bool paths_name_one_file(const char *a, const char *b);

#endif
