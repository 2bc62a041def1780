/* The bytes of a file or of standard input, unpacked if they are gzip. zlib's gzread() will not do:
 * it waits for a full buffer, which stalls a pipe. */
#ifndef HDLAB_DATA_INPUT_H
#define HDLAB_DATA_INPUT_H

#include "base/error.h"

#include <stddef.h>

enum reading {
    READ_DONE,
    READ_END,
    READ_LATER, /* the caller would not wait, and nothing is there yet */
    READ_FAILED,
};

struct input;

/* A path of NULL or "-" is standard input. */
struct input *input_open(const char *path, struct error *error);
void input_close(struct input *input);

/* What messages call it. */
const char *input_name(const struct input *input);

/* Reads what is there: from 1 to `room` bytes, if it returns READ_DONE. */
enum reading input_read(struct input *input, bool wait, char *bytes, size_t room, size_t *size,
                        struct error *error);

#endif
