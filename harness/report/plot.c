#include "report/plot.h"

#include "base/memory.h"
#include "report/gnuplot.h"
#include "report/html.h"

#include <math.h>
#include <string.h>

/* Okabe and Ito's colours, which most colour-blind readers can tell apart, and two greys. */
static const char *const colours[] = {"0072b2", "d55e00", "009e73", "cc79a7",
                                      "e69f00", "56b4e9", "333333", "999999"};

static const double BAR_GROUP_WIDTH = 0.8;

static void write_names(struct gnuplot *gnuplot, char letter, const struct plot_axis *axis) {
    size_t longest = 0;
    fprintf(gnuplot->script, "set %ctics scale 0 (", letter);
    for (size_t i = 0; i < axis->name_count; i++) {
        gnuplot_text(gnuplot, axis->names[i]);
        fprintf(gnuplot->script, "%zu%s", i, i + 1 < axis->name_count ? "," : ")\n");
        longest = max_size(longest, strlen(axis->names[i]));
    }
    if (letter == 'x' && (longest + 1) * axis->name_count > 80)
        fputs("set xtics rotate by 45 right\n", gnuplot->script);
    fprintf(gnuplot->script, "set %crange [-0.5:%zu-0.5]\n", letter, axis->name_count);
}

static void write_axis(struct gnuplot *gnuplot, char letter, const struct plot_axis *axis) {
    FILE *script = gnuplot->script;
    if (axis->label) {
        fprintf(script, "set %clabel", letter);
        gnuplot_text(gnuplot, axis->label);
        fputc('\n', script);
    }
    fprintf(script, "set format %c '%s'\n", letter, axis->bytes ? "%.0b %BB" : "%g");
    if (axis->log)
        fprintf(script, "set logscale %c %d\n", letter, axis->bytes ? 2 : 10);
    if (axis->name_count)
        write_names(gnuplot, letter, axis);
    if (axis->min != axis->max)
        fprintf(script, "set %crange [%.17g:%.17g]\n", letter, axis->min, axis->max);
}

static void write_frame(struct gnuplot *gnuplot, const struct plot *plot) {
    FILE *script = gnuplot->script;
    fprintf(script,
            "set terminal svg size %d,%d noenhanced font 'sans-serif,13' background '#ffffff'\n"
            "set border 3 lc '#566474'\nset tics nomirror out\nset grid ytics lt 1 lc '#e6ebf1'\n"
            "set key below Left reverse samplen 2\n",
            plot->width ? plot->width : 720, plot->height ? plot->height : 420);
    if (plot->title) {
        fputs("set title", script);
        gnuplot_text(gnuplot, plot->title);
        fputs("font ',15'\n", script);
    }
    write_axis(gnuplot, 'x', &plot->x);
    write_axis(gnuplot, 'y', &plot->y);
    for (size_t i = 0; i < plot->mark_count; i++) {
        double x = plot->marks[i].x;
        fprintf(script, "set arrow from %g, graph 0 to %g, graph 1 nohead dt 3 lc '#566474'\n", x,
                x);
        fputs("set label", script);
        gnuplot_text(gnuplot, plot->marks[i].label);
        fprintf(script, "at %g, graph 0.97 offset 0.5,0 tc '#566474'\n", x);
    }
}

static double finite_or_nan(double value) {
    return isfinite(value) ? value : NAN;
}

static void write_points(FILE *script, size_t index, const struct plot_series *series,
                         double offset) {
    fprintf(script, "$s%zu << END\n", index);
    for (size_t i = 0; i < series->count; i++) {
        fprintf(script, "%.9g %.9g %.9g %.9g\n", (series->x ? series->x[i] : (double)i) + offset,
                finite_or_nan(series->y[i]), series->low ? finite_or_nan(series->low[i]) : NAN,
                series->high ? finite_or_nan(series->high[i]) : NAN);
    }
    fputs("END\n", script);
}

static void write_clause(struct gnuplot *gnuplot, size_t index, const struct plot_series *series) {
    static const char *const styles[] = {
        [PLOT_LINES] = "lines lw 2",          [PLOT_LINES_POINTS] = "linespoints lw 2 pt 7 ps 0.5",
        [PLOT_POINTS] = "points pt 7 ps 0.6", [PLOT_STEPS] = "steps lw 2",
        [PLOT_DASHED] = "lines lw 1.5 dt 2",  [PLOT_BARS] = "boxes fs solid 0.9 noborder"};
    FILE *script = gnuplot->script;
    const char *colour =
        colours[(series->colour > 0 ? (size_t)series->colour - 1 : index) % COUNT_OF(colours)];
    bool spread = series->low && series->high;
    bool whiskers = series->style == PLOT_POINTS || series->style == PLOT_BARS;
    if (spread && !whiskers)
        fprintf(script,
                "$s%zu using 1:3:4 with filledcurves fs transparent solid 0.18 noborder "
                "lc '#%s' notitle, ",
                index, colour);
    fprintf(script, "$s%zu using 1:2 with %s lc '#%s' %s", index, styles[series->style], colour,
            series->name ? "title" : "notitle");
    if (series->name)
        gnuplot_text(gnuplot, series->name);
    /* gnuplot's error bars would blank out the point between them. */
    if (spread && whiskers)
        fprintf(script,
                ", $s%zu using 1:3:(0):($4-$3) with vectors heads size screen 0.005,90 fixed lc "
                "'#333333' notitle",
                index);
}

static void write_series(struct gnuplot *gnuplot, const struct plot *plot) {
    FILE *script = gnuplot->script;
    double bars = 0, bar = 0;
    for (size_t i = 0; i < plot->series_count; i++)
        bars += plot->series[i].style == PLOT_BARS;
    double width = BAR_GROUP_WIDTH / fmax(bars, 1);
    for (size_t i = 0; i < plot->series_count; i++) {
        bool is_bar = plot->series[i].style == PLOT_BARS;
        write_points(script, i, &plot->series[i], is_bar ? (bar++ - (bars - 1) / 2) * width : 0);
    }
    if (bars > 0 && !plot->y.log && plot->y.min == plot->y.max)
        fputs("set yrange [0:*]\n", script);
    fprintf(script, "set boxwidth %g absolute\nplot ", width);
    for (size_t i = 0; i < plot->series_count; i++) {
        fputs(i ? ", " : "", script);
        write_clause(gnuplot, i, &plot->series[i]);
    }
    fputc('\n', script);
}

static void write_heat_map(FILE *script, const struct plot *plot) {
    size_t columns = plot->x.name_count, count = columns * plot->y.name_count;
    double least = INFINITY, most = -INFINITY;
    fputs("$cells << END\n", script);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(plot->cells[i]))
            continue;
        least = fmin(least, plot->cells[i]);
        most = fmax(most, plot->cells[i]);
        fprintf(script, "%zu %zu %.9g\n", i % columns, i / columns, plot->cells[i]);
    }
    /* The palette stays light enough for dark figures on every cell. */
    fprintf(script,
            "END\nunset grid\nset yrange [%zu-0.5:-0.5]\nset cbrange [%.9g:%.9g]\n"
            "set palette defined (0 '#f7fbff', 1 '#4a9fd8') maxcolors 32\n"
            "plot $cells using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc palette "
            "notitle",
            plot->y.name_count, least, most > least ? most : least + 1);
    if (plot->cell_format)
        fprintf(script, ", $cells using 1:2:(sprintf('%s', $3)) with labels font ',10' notitle",
                plot->cell_format);
    fputc('\n', script);
}

bool plot_svg(const struct plot *plot, FILE *stream, struct error *error) {
    struct gnuplot gnuplot;
    if (!gnuplot_open(&gnuplot, error))
        return false;
    write_frame(&gnuplot, plot);
    if (plot->cells)
        write_heat_map(gnuplot.script, plot);
    else
        write_series(&gnuplot, plot);
    return gnuplot_finish(&gnuplot, stream, error);
}

void plot_figure(const struct plot *plot, const char *caption, FILE *page) {
    struct error error;
    fputs(plot->width > 800 ? "<figure class=wide>\n" : "<figure>\n", page);
    if (!plot_svg(plot, page, &error))
        html_element(page, "p class=warning", "This plot is missing: %s", error.message);
    if (caption)
        html_element(page, "figcaption", "%s", caption);
    fputs("</figure>\n", page);
}
