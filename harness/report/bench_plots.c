#include "report/bench_plots.h"

#include "base/memory.h"
#include "report/machine_table.h"

#include <math.h>
#include <string.h>

static void begin(struct bench_plot *out, const char *y_label) {
    *out = (struct bench_plot){0};
    out->plot = (struct plot){out->title, .y.label = y_label, .series = out->series};
}

/* Keeps the series whose values were written last, if it has any. */
static void keep_series(struct bench_plot *out, struct plot_series series) {
    size_t index = out->plot.series_count;
    series.y = out->y[index];
    for (size_t i = 0; i < series.count && index + 1 < MAX_SERIES; i++) {
        if (isfinite(series.y[i])) {
            out->series[out->plot.series_count++] = series;
            return;
        }
    }
}

static double speed_up(const struct measurement *from, const struct measurement *to) {
    return from && to ? measurement_nanoseconds(from) / measurement_nanoseconds(to) : NAN;
}

static bool on_chosen_tier(const struct record *record, const struct measurement *measurement) {
    return strcmp(measurement->tier, record_tier(record)) == 0 &&
           strcmp(measurement->placement, "core") == 0;
}

bool measurement_is_swept(const struct record *record, const struct measurement *measurement) {
    return on_chosen_tier(record, measurement) && strcmp(measurement->kind, "kernel") == 0 &&
           *measurement->variant;
}

static void add_levels(struct bench_plot *out, const struct record *record,
                       const struct measurement *model, const char *tier,
                       struct plot_series series) {
    size_t index = out->plot.series_count;
    for (size_t level = 0; level < COUNT_OF(working_set_names); level++) {
        const struct measurement *m =
            record_sibling(record, model, tier, working_set_names[level], "core");
        if (!m)
            continue;
        out->x[index][series.count] = m->working_set;
        out->y[index][series.count++] = m->bytes / m->median;
    }
    series.x = out->x[index];
    keep_series(out, series);
}

static bool is_kernel(const struct record *record, const struct measurement *measurement) {
    (void)record;
    return strcmp(measurement->kind, "kernel") == 0;
}

void bench_plot_working_sets(struct bench_plot *out, const struct record *record,
                             const char *kernel) {
    static const char *const keys[] = {"l1_bytes", "l2_bytes", "l3_bytes"};
    begin(out, "GB/s of operands");
    snprintf(out->title, sizeof out->title, "%s, D %.0f, one core of %s", kernel, record->main_dim,
             machine_text(record->context, "cpu", "model"));
    struct distinct tiers = record_distinct(record, is_kernel, same_tier);
    const struct measurement model = {.kernel = kernel, .dim = record->main_dim};
    for (size_t t = 0; t < tiers.count; t++)
        add_levels(out, record, &model, tiers.first[t]->tier,
                   (struct plot_series){tiers.first[t]->tier, .style = PLOT_LINES_POINTS});
    if (out->plot.series_count == 0)
        return;
    snprintf(out->ceiling, sizeof out->ceiling, "loads alone (%s)", record_tier(record));
    add_levels(out, record, &(struct measurement){.kernel = "ceiling_load"}, record_tier(record),
               (struct plot_series){out->ceiling, PLOT_DASHED, .colour = 7});
    double least = INFINITY, most = 0, top = 0;
    for (const struct plot_series *s = out->series; s < out->series + out->plot.series_count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            least = fmin(least, s->x[i]);
            most = fmax(most, s->x[i]);
            top = fmax(top, s->y[i]);
        }
    }
    for (size_t level = 0; level < COUNT_OF(keys); level++) {
        double bytes = machine_number(record->context, "topology", keys[level]);
        if (bytes > least / 2 && bytes < most * 2)
            out->marks[out->plot.mark_count++] =
                (struct plot_mark){bytes, working_set_names[level]};
    }
    out->plot.marks = out->marks;
    out->plot.x = (struct plot_axis){"working set", true, true, .min = least / 2, .max = most * 2};
    out->plot.y.max = 1.12 * top;
}

static void name_columns(struct bench_plot *out, const struct distinct *columns) {
    for (size_t i = 0; i < columns->count; i++)
        out->names[i] = columns->first[i]->kernel;
    out->plot.x = (struct plot_axis){.names = out->names, .name_count = columns->count};
}

void bench_plot_tiers(struct bench_plot *out, const struct record *record) {
    begin(out, "times as fast as scalar");
    snprintf(out->title, sizeof out->title, "Speed-up by tier, D %.0f", record->main_dim);
    struct distinct kernels = record_distinct(record, measurement_is_plain, same_kernel);
    struct distinct tiers = record_distinct(record, measurement_is_plain, same_tier);
    for (size_t t = 0; t < tiers.count; t++) {
        const char *tier = tiers.first[t]->tier;
        if (strcmp(tier, "scalar") == 0 || strcmp(tier, "api") == 0 ||
            (strncmp(tier, "auto_", 5) == 0 && strcmp(tier + 5, record_tier(record)) != 0))
            continue;
        for (size_t k = 0; k < kernels.count; k++)
            out->y[out->plot.series_count][k] =
                speed_up(record_sibling(record, kernels.first[k], "scalar", NULL, NULL),
                         record_sibling(record, kernels.first[k], tier, NULL, NULL));
        keep_series(out, (struct plot_series){tier, PLOT_BARS, .count = kernels.count});
    }
    name_columns(out, &kernels);
    out->plot.y.log = true;
    out->plot.width = 1150;
    out->plot.height = 500;
}

static bool is_scaled(const struct record *record, const struct measurement *measurement) {
    if (strcmp(measurement->tier, record_tier(record)) != 0 ||
        strcmp(measurement->placement, "core") == 0)
        return false;
    return strcmp(measurement->kind, "stage") == 0 ||
           (is_kernel(record, measurement) && strcmp(measurement->variant, "memory") == 0);
}

static bool same_placement(const struct measurement *a, const struct measurement *b) {
    return strcmp(a->placement, b->placement) == 0;
}

void bench_plot_placements(struct bench_plot *out, const struct record *record) {
    begin(out, "times as fast as one core");
    snprintf(out->title, sizeof out->title,
             "Scaling by placement: kernels from memory, and stages");
    struct distinct work = record_distinct(record, is_scaled, same_kernel);
    struct distinct placements = record_distinct(record, is_scaled, same_placement);
    for (size_t p = 0; p < placements.count; p++) {
        const char *placement = placements.first[p]->placement;
        for (size_t i = 0; i < work.count; i++)
            out->y[out->plot.series_count][i] =
                speed_up(record_sibling(record, work.first[i], NULL, NULL, "core"),
                         record_sibling(record, work.first[i], NULL, NULL, placement));
        keep_series(out, (struct plot_series){placement, PLOT_BARS, .count = work.count});
    }
    name_columns(out, &work);
}

static bool is_headline(const struct record *record, const struct measurement *measurement) {
    return on_chosen_tier(record, measurement) &&
           (measurement_is_plain(record, measurement) || strcmp(measurement->kind, "stage") == 0);
}

void bench_plot_records(struct bench_plot *out, const struct record *records,
                        const char *const *titles, size_t count) {
    begin(out, "times as fast as the first");
    snprintf(out->title, sizeof out->title, "One core of each, on its chosen tier");
    struct distinct work = record_distinct(records, is_headline, same_kernel);
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 0; i < work.count; i++)
            out->y[out->plot.series_count][i] =
                speed_up(work.first[i], record_sibling(&records[r], work.first[i],
                                                       record_tier(&records[r]), NULL, NULL));
        keep_series(out, (struct plot_series){titles[r], PLOT_BARS, .count = work.count});
    }
    name_columns(out, &work);
    out->plot.width = 1150;
    out->plot.height = 500;
}
