/* Tables and figures as JSON, so that one small stored file can be printed as text, as Markdown or
 * as a page. A document is a list of blocks, each of one section. Everything is added to the
 * newest block. */
#ifndef HDLAB_REPORT_DOCUMENT_H
#define HDLAB_REPORT_DOCUMENT_H

#include "report/grid.h"
#include "report/plot.h"

#include <jansson.h>

#define FORMATTED(place) __attribute__((format(printf, place, place + 1)))

struct document {
    json_t *blocks, *findings; /* arrays */
    const char *section;       /* of the blocks to come */
    json_t *block;
};

/* `id` names the block for `hdlab tables --only`; the blocks of a kind share it. A table gets its
 * header as the first row. Rows may end early. */
void document_block(struct document *document, const char *id, const char *title, ...) FORMATTED(3);
void document_header(struct document *document, ...) __attribute__((sentinel));
void document_row(struct document *document, const char *first_cell, ...) FORMATTED(2);
void document_cell(struct document *document, const char *format, ...) FORMATTED(2);
void document_note(struct document *document, const char *format, ...) FORMATTED(2);

/* On a page, the table stays closed until the reader opens it. */
void document_fold(struct document *document);

/* A sentence for the top of the page. */
void document_finding(struct document *document, const char *format, ...) FORMATTED(2);

/* Makes the block a figure. Of the axes, only `label` and `log` are kept. */
void document_plot(struct document *document, struct plot_axis x, struct plot_axis y);
void document_series(struct document *document, const char *name, enum plot_style style,
                     int colour);
void document_point(struct document *document, double x, double y);
void document_band(struct document *document, double low, double high); /* of the newest point */

/* Names the next whole number on the x axis, from 0. */
void document_tick(struct document *document, const char *name);

/* Makes the figure a heat map, taking over three arrays: names, names, and numbers row by row.
 * Each cell shows its value with `decimals` digits, or not at all if that is negative. */
void document_heat_map(struct document *document, json_t *columns, json_t *rows, json_t *cells,
                       int decimals);

/* Drops the tables that have only a header, and the figures that have no data. */
void document_prune(struct document *document);

/* Prints blocks under their sections' headings. Figures appear only in HTML. `only` is NULL, or
 * ids separated by commas. The blocks may come from a file: what is malformed prints as nothing. */
bool document_print(const json_t *blocks, const char *only, enum grid_format format, FILE *stream,
                    struct error *error);

/* One block as a <figure>. */
bool document_draw(const json_t *block, FILE *page, struct error *error);

#endif
