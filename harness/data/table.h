/* CSV and TSV files, read row by row. The header is the first row that has the wanted columns,
 * which also settles the separator: nothing is guessed from the file's name or its statistics. */
#ifndef HDLAB_DATA_TABLE_H
#define HDLAB_DATA_TABLE_H

#include "data/row.h"

#include <stdint.h>

enum { MAX_TITLE_LINES = 100, MAX_WANTED = 3 };

#define NO_COLUMN SIZE_MAX

/* Letter case, and spaces around a name, do not count. */
struct wanted_column {
    const char *names[2]; /* either will do; the second may be NULL */
    const char *option;   /* that names this column, for messages; NULL if it need not exist */
};

struct table {
    struct lines lines;
    struct row row;
    size_t width;       /* the header's number of cells */
    size_t title_lines; /* those above the header that are not blank */
    struct found_column {
        size_t index;     /* or NO_COLUMN */
        const char *name; /* which of the wanted names it has */
    } columns[MAX_WANTED];
};

/* Reads up to the header. After a failure, closing is harmless. */
bool table_open(struct table *table, const char *path, const struct wanted_column *wanted,
                size_t count, struct error *error);
void table_close(struct table *table);

/* Reads the next row, which may be empty. */
enum reading table_next(struct table *table, bool wait, struct error *error);

/* That row's cell in one of the wanted columns. */
static inline struct span table_cell(const struct table *table, size_t wanted) {
    return row_cell(&table->row, table->columns[wanted].index);
}

/* Puts the file's name and that row's line before the error's message. */
static inline void table_blame(const struct table *table, struct error *error) {
    lines_blame(&table->lines, table->row.first_line, error);
}

#endif
