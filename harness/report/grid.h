/* A table of texts, printed for a terminal, as Markdown or as HTML. Cells stay text in each. */
#ifndef HDLAB_REPORT_GRID_H
#define HDLAB_REPORT_GRID_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

enum grid_format { GRID_TEXT, GRID_MARKDOWN, GRID_HTML };

/* Start from {.columns = N}, and add cells row by row, the header first. Columns whose cells all
 * begin with a number, or are empty, are set to the right. */
struct grid {
    size_t columns;
    size_t count, capacity;
    char **cells;
    bool failed; /* memory ran out; grid_finish() reports it */
};

void grid_cell(struct grid *grid, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a cell for each of the texts, which end with NULL. */
void grid_cells(struct grid *grid, ...) __attribute__((sentinel));

/* Prints the table and releases its cells. */
bool grid_finish(struct grid *grid, enum grid_format format, FILE *stream, struct error *error);
void grid_free(struct grid *grid);

#endif
