/* Whole files, read at once and written atomically. */
#ifndef HDLAB_BASE_FILE_H
#define HDLAB_BASE_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

/* Returns the contents with a NUL after them, to be released with free(). `size` may be NULL. */
char *file_read(const char *path, size_t *size, struct error *error);

/* A file that takes its name only once it is whole. Whatever fails, an earlier file of that name
 * stays as it was. A device or a pipe is written directly. */
struct output {
    FILE *stream;
    char *path;
    char *temporary;
};

bool output_open(struct output *output, const char *path, struct error *error);

/* Both end the output and release it. Commit reports any failed write to the stream. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Removes the temporary files of all open outputs. Safe in a signal handler. */
void output_discard_all(void);

bool file_write(const char *path, const void *data, size_t size, struct error *error);

/* Fails now if output_open() would, so that long work does not end in a mistyped path. */
bool file_check_writable(const char *path, struct error *error);

#endif
