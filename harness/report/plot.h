/* Plots, drawn by gnuplot as SVG. Any text may be given: none of it reaches gnuplot. */
#ifndef HDLAB_REPORT_PLOT_H
#define HDLAB_REPORT_PLOT_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

enum plot_style { PLOT_LINES, PLOT_LINES_POINTS, PLOT_POINTS, PLOT_STEPS, PLOT_DASHED, PLOT_BARS };

struct plot_series {
    const char *name; /* NULL keeps it out of the legend */
    enum plot_style style;
    size_t count;
    const double *x;          /* NULL for 0, 1, 2...; bars of several series stand side by side */
    const double *y;          /* values that are not finite leave a gap */
    const double *low, *high; /* NULL, or a band around lines, or whiskers on points and bars */
    int colour;               /* 1, 2...; 0 takes the series' place in the list */
};

struct plot_axis {
    const char *label;
    bool log;
    bool bytes;               /* ticks as 32 Ki, 1 Mi... */
    double min, max;          /* if equal, the range follows the data */
    const char *const *names; /* NULL, or the ticks at 0, 1, 2... */
    size_t name_count;
};

/* A labelled vertical line. */
struct plot_mark {
    double x;
    const char *label;
};

struct plot {
    const char *title; /* this and the labels may be NULL */
    struct plot_axis x, y;
    const struct plot_series *series;
    size_t series_count;
    const struct plot_mark *marks;
    size_t mark_count;
    /* A heat map in place of series: y.name_count rows of x.name_count, the top row first. Unless
     * `cell_format` is NULL, each cell shows its value by that printf format, such as "%.2f". */
    const double *cells;
    const char *cell_format;
    int width, height; /* in pixels; 0 for 720 by 420 */
};

/* Writes an <svg> element, which is also a whole SVG file. Writes nothing if it fails. */
bool plot_svg(const struct plot *plot, FILE *stream, struct error *error);

/* Writes a <figure>; `caption` may be NULL. If the plot cannot be drawn, as where gnuplot is not
 * installed, the page says why in its place. */
void plot_figure(const struct plot *plot, const char *caption, FILE *page);

#endif
