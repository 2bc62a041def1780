/* The lines of a text file, plain or gzipped, ended by LF, CRLF or CR. */
#ifndef HDLAB_DATA_LINES_H
#define HDLAB_DATA_LINES_H

#include "data/input.h"

/* Some bytes, with no NUL after them. */
struct span {
    const char *text;
    size_t size;
};

struct lines {
    struct input *input;
    size_t number; /* of the line last given, from 1 */
    char *buffer;
    size_t capacity, start, end; /* buffer[start] .. buffer[end - 1] is read, but not yet given */
    size_t next_lf, next_cr;     /* there is no such byte between `start` and these */
    bool after_cr;
};

/* A path of NULL or "-" is standard input. After a failure, closing is harmless. */
bool lines_open(struct lines *lines, const char *path, struct error *error);
void lines_close(struct lines *lines);

/* Gives the next line without its ending, and without a byte-order mark, which joined files have
 * on later lines too. The line lasts until the next call. */
enum reading lines_next(struct lines *lines, bool wait, struct span *line, struct error *error);

/* Puts the file's name and a line's number before the error's message. */
void lines_blame(const struct lines *lines, size_t number, struct error *error);

#endif
