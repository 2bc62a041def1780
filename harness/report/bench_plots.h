/* Plots of benchmark records. */
#ifndef HDLAB_REPORT_BENCH_PLOTS_H
#define HDLAB_REPORT_BENCH_PLOTS_H

#include "report/bench_tables.h"
#include "report/plot.h"

enum { MAX_SERIES = 12 };

/* A plot with room for what it points to, other than the records' texts. It has no series if the
 * records hold nothing for it. */
struct bench_plot {
    struct plot plot;
    struct plot_series series[MAX_SERIES];
    double x[MAX_SERIES][MAX_DISTINCT], y[MAX_SERIES][MAX_DISTINCT];
    const char *names[MAX_DISTINCT];
    struct plot_mark marks[3];
    char title[160], ceiling[64];
};

/* Throughput against working set, for each tier, with the caches and the load ceiling marked. */
void bench_plot_working_sets(struct bench_plot *out, const struct record *record,
                             const char *kernel);

/* Each kernel's speed-up over the scalar tier. */
void bench_plot_tiers(struct bench_plot *out, const struct record *record);

/* The speed-up of each placement over one core. */
void bench_plot_placements(struct bench_plot *out, const struct record *record);

/* Each record's speed on its chosen tier, relative to the first record's. */
void bench_plot_records(struct bench_plot *out, const struct record *records,
                        const char *const *titles, size_t count);

/* On one core and the record's chosen tier, in a working set of a stated size. */
bool measurement_is_swept(const struct record *record, const struct measurement *measurement);

#endif
