/* From lines to the cells of a table's row, on libcsv. */
#ifndef HDLAB_DATA_ROW_H
#define HDLAB_DATA_ROW_H

#include "data/lines.h"

#include <csv.h>

/* A separator that no UTF-8 text holds: for a table of one column. */
#define NO_SEPARATOR 0xFF

enum { MAX_COLUMNS = 1 << 20 };

struct row {
    bool open;         /* a quoted cell goes on in the next line */
    size_t first_line; /* the number of the line where the row began */
    size_t count;      /* of cells */
    unsigned char separator;

    struct csv_parser parser;
    struct cell_place {
        size_t start, size;
    } * places;
    const char *base; /* what the places count from: the line itself, or `unquoted` */
    char *unquoted;
    size_t unquoted_size, unquoted_capacity, place_capacity, bytes;
    size_t tabs;    /* in the first line */
    bool like_rows; /* every line so far has that many */
    struct error *error;
    bool failed;
};

void row_init(struct row *row, unsigned char separator);
void row_free(struct row *row);

/* Starts a row with the line, or continues an open one. The cells can be read once the row is not
 * open, for as long as the line lasts. After a failure, the next line starts a new row. */
bool row_add_line(struct row *row, struct span line, size_t number, struct error *error);

/* A cell without the spaces around it. Those beyond the row's last are empty. */
struct span row_cell(const struct row *row, size_t column);

/* The number of cells up to the last that is not empty. */
size_t row_width(const struct row *row);

#endif
