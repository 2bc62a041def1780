/* Unlabelled samples, in batches of bounded size: the lines of a file, or a column of a table. */
#ifndef HDLAB_DATA_STREAM_H
#define HDLAB_DATA_STREAM_H

#include "data/corpus.h"

struct stream;

/* It belongs to the stream, and lasts until the next call. */
struct batch {
    size_t rows;           /* lines, or rows below the header; 0 at the end of the input */
    bool *blank;           /* for each row: whether it has no text, and so no sample */
    struct corpus samples; /* of the other rows, in order; there may be none */
};

/* A path of NULL or "-" is standard input. With a column of NULL, each line is a sample. */
struct stream *stream_open(const char *path, const char *column, enum token_mode mode,
                           struct error *error);

/* Gives at most `max_rows` rows, and fewer if they are long. It waits for the first row only, so a
 * caller that flushes its output after each batch answers a pipe or a terminal at once. The rows
 * before a faulty one are all delivered before the call that returns NULL. */
const struct batch *stream_next(struct stream *stream, size_t max_rows, struct error *error);
void stream_close(struct stream *stream);

#endif
