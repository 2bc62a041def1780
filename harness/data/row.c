#include "data/row.h"

#include "base/memory.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>

void row_init(struct row *row, unsigned char separator) {
    *row = (struct row){.separator = separator};
    /* Unless strict, libcsv lets a stray quote swallow the rows after it without a word. */
    csv_init(&row->parser, CSV_STRICT);
    csv_set_delim(&row->parser, separator);
    /* Its buffer grows by this much at a time. */
    csv_set_blk_size(&row->parser, 1 << 16);
}

void row_free(struct row *row) {
    csv_free(&row->parser);
    free(row->places);
    free(row->unquoted);
    *row = (struct row){0};
}

static bool add_place(struct row *row, size_t start, size_t size, struct error *error) {
    if (row->count == MAX_COLUMNS)
        return FAIL(error, "the row has more cells than the limit of %d", MAX_COLUMNS);
    if (!grow(&row->places, &row->place_capacity, row->count + 1, sizeof *row->places, error))
        return false;
    row->places[row->count++] = (struct cell_place){start, size};
    return true;
}

/* Cuts the line at every separator, with no regard to quotes and no copying. */
static bool split_plainly(struct row *row, struct span line, struct error *error) {
    row->base = line.text;
    row->count = 0;
    for (size_t start = 0; start <= line.size;) {
        const char *found = memchr(line.text + start, row->separator, line.size - start);
        size_t end = found ? (size_t)(found - line.text) : line.size;
        if (!add_place(row, start, end - start, error))
            return false;
        start = end + 1;
    }
    return true;
}

static void on_cell(void *text, size_t size, void *context) {
    struct row *row = context;
    size_t start = row->unquoted_size;
    row->failed = row->failed ||
                  !grow(&row->unquoted, &row->unquoted_capacity, start + size + 1, 1, row->error) ||
                  !add_place(row, start, size, row->error);
    if (row->failed)
        return;
    memcpy(row->unquoted + start, text, size);
    row->unquoted_size += size;
    row->base = row->unquoted;
}

static void on_row_end(int ending, void *context) {
    (void)ending;
    ((struct row *)context)->open = false;
}

/* Returns false at text after a closing quote, or with row->failed set. */
static bool parse(struct row *row, struct span text) {
    struct csv_parser *parser = &row->parser;
    for (size_t at = 0;; at++) {
        at += csv_parse(parser, text.text + at, text.size - at, on_cell, on_row_end, row);
        if (at < text.size && csv_error(parser) != CSV_EPARSE)
            row->failed = !FAIL(row->error, "%s", csv_strerror(csv_error(parser)));
        if (at == text.size || row->failed || parser->quoted)
            return at == text.size && !row->failed;
        /* A quote within a cell that did not begin with one, as in 5" disk, is just a character. */
        csv_set_opts(parser, 0);
        csv_parse(parser, text.text + at, 1, on_cell, on_row_end, row);
        csv_set_opts(parser, CSV_STRICT);
    }
}

static size_t count_tabs(struct span line) {
    size_t tabs = 0;
    for (size_t i = 0; i < line.size; i++)
        tabs += line.text[i] == '\t';
    return tabs;
}

/* Many programs write tab-separated files with no quoting. In those, one sample may begin with a
 * quote and a later one end with one, which must not pass for a single cell. */
static bool check_not_several_rows(struct row *row, struct span line, size_t number,
                                   struct error *error) {
    if (number == row->first_line) {
        row->tabs = row->open ? count_tabs(line) : 0;
        row->like_rows = row->tabs > 0;
        return true;
    }
    row->like_rows &= line.size == 0 || count_tabs(line) == row->tabs;
    return row->open || !row->like_rows ||
           FAIL(error,
                "a quote opens here and closes in line %zu, but each of those lines looks like a "
                "row; put such cells in quotes, with the quotes inside them doubled, or save the "
                "file as CSV",
                number);
}

static void abandon(struct row *row) {
    csv_fini(&row->parser, NULL, NULL, NULL);
    row->open = false;
    row->count = 0;
}

bool row_add_line(struct row *row, struct span line, size_t number, struct error *error) {
    if (!row->open) {
        row->first_line = number;
        if (!memchr(line.text, '"', line.size))
            return split_plainly(row, line, error);
        row->open = true;
        row->failed = false;
        row->count = row->unquoted_size = row->bytes = 0;
    }
    row->error = error;
    row->bytes += line.size + 1;
    if (row->bytes > (size_t)MAX_TEXT_BYTES + 1) {
        abandon(row);
        return FAIL(error, "a quoted cell is not closed within the limit of %d bytes",
                    MAX_TEXT_BYTES);
    }
    if (parse(row, line) && parse(row, (struct span){"\n", 1}))
        return row->separator != '\t' || check_not_several_rows(row, line, number, error);
    abandon(row);
    if (row->failed)
        return false;
    if (row->separator == '\t' && number == row->first_line)
        return split_plainly(row, line, error);
    return FAIL(error,
                "a quoted cell goes on after its closing quote, in line %zu; close the quote, and "
                "double any quote inside the cell",
                number);
}

struct span row_cell(const struct row *row, size_t column) {
    if (column >= row->count)
        return (struct span){"", 0};
    const char *start = row->base + row->places[column].start;
    const char *end = start + row->places[column].size;
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    return (struct span){start, (size_t)(end - start)};
}

size_t row_width(const struct row *row) {
    size_t width = row->count;
    while (width > 0 && row_cell(row, width - 1).size == 0)
        width--;
    return width;
}
