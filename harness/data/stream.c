#include "data/stream.h"

#include "base/memory.h"
#include "data/table.h"
#include "data/tokens.h"

#include <assert.h>
#include <stdlib.h>

/* A batch ends once it has this many tokens. */
enum { BATCH_TOKENS = 1 << 21 };

struct stream {
    bool is_table;
    struct table table; /* otherwise only its lines are used */
    struct batch batch;
    size_t blank_capacity;
    bool failed;
    struct error failure;
};

struct stream *stream_open(const char *path, const char *column, enum token_mode mode,
                           struct error *error) {
    struct stream *stream = allocate(1, sizeof *stream, error);
    if (!stream)
        return NULL;
    stream->is_table = column != NULL;
    stream->batch.samples.mode = mode;
    struct wanted_column wanted = {{column}, "--text-column"};
    if (column ? table_open(&stream->table, path, &wanted, 1, error)
               : lines_open(&stream->table.lines, path, error))
        return stream;
    free(stream);
    return NULL;
}

static enum reading add_row(struct stream *stream, struct error *error) {
    struct batch *batch = &stream->batch;
    struct table *table = &stream->table;
    struct span text = {0};
    bool wait = batch->rows == 0;
    enum reading reading = stream->is_table ? table_next(table, wait, error)
                                            : lines_next(&table->lines, wait, &text, error);
    if (reading != READ_DONE)
        return reading;
    if (stream->is_table)
        text = table_cell(table, 0);
    size_t before = batch->samples.count;
    if (!grow(&batch->blank, &stream->blank_capacity, batch->rows + 1, sizeof(bool), error) ||
        !corpus_append_text(&batch->samples, text.text, text.size, 0, error)) {
        lines_blame(&table->lines, table->lines.number, error);
        return READ_FAILED;
    }
    batch->blank[batch->rows++] = batch->samples.count == before;
    return READ_DONE;
}

const struct batch *stream_next(struct stream *stream, size_t max_rows, struct error *error) {
    assert(max_rows > 0);
    struct batch *batch = &stream->batch;
    batch->rows = 0;
    corpus_clear(&batch->samples);
    enum reading reading = stream->failed ? READ_FAILED : READ_DONE;
    while (reading == READ_DONE && batch->rows < max_rows &&
           corpus_token_count(&batch->samples) < BATCH_TOKENS)
        reading = add_row(stream, &stream->failure);
    stream->failed = reading == READ_FAILED;
    if (!stream->failed || batch->rows > 0)
        return batch;
    *error = stream->failure;
    return NULL;
}

void stream_close(struct stream *stream) {
    if (!stream)
        return;
    table_close(&stream->table);
    corpus_free(&stream->batch.samples);
    free(stream->batch.blank);
    free(stream);
}
