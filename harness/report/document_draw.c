#include "report/document.h"

#include "base/json.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The arrays that a plot borrows, to be released together. */
struct loans {
    void **arrays;
    size_t count, capacity;
    bool failed;
    struct error *error;
};

static void *borrow(struct loans *loans, size_t count, size_t size) {
    void *array = NULL;
    if (grow(&loans->arrays, &loans->capacity, loans->count + 1, sizeof array, loans->error))
        array = loans->arrays[loans->count++] = allocate(count, size, loans->error);
    loans->failed |= !array;
    return array;
}

static const double *numbers(struct loans *loans, const json_t *array, size_t count) {
    double *values = array ? borrow(loans, count, sizeof *values) : NULL;
    for (size_t i = 0; values && i < count; i++)
        values[i] = real_or_nan(json_array_get(array, i));
    return values;
}

static struct plot_axis read_axis(struct loans *loans, const json_t *axis) {
    const json_t *list = value_at(axis, "names");
    size_t count = json_array_size(list);
    const char **names = borrow(loans, count, sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        const char *name = json_string_value(json_array_get(list, i));
        names[i] = name ? name : "";
    }
    return (struct plot_axis){string_at(axis, "label"), json_is_true(value_at(axis, "log")),
                              .names = names, .name_count = count};
}

static int small_number(const json_t *object, const char *key, int most) {
    double value = real_at(object, key);
    return value >= 0 && value <= most ? (int)value : 0;
}

static struct plot_series read_series(struct loans *loans, const json_t *series) {
    size_t count = json_array_size(value_at(series, "y"));
    return (struct plot_series){json_string_value(value_at(series, "name")),
                                (enum plot_style)small_number(series, "style", PLOT_BARS),
                                count,
                                numbers(loans, value_at(series, "x"), count),
                                numbers(loans, value_at(series, "y"), count),
                                numbers(loans, value_at(series, "low"), count),
                                numbers(loans, value_at(series, "high"), count),
                                small_number(series, "colour", 100)};
}

/* Left alone, a logarithmic axis would run on to the next power of ten. */
static void fit_x_axis(struct plot *plot) {
    double least = INFINITY, most = 0;
    for (size_t s = 0; plot->series && s < plot->series_count; s++) {
        for (size_t i = 0; plot->series[s].x && i < plot->series[s].count; i++) {
            least = fmin(least, plot->series[s].x[i]);
            most = fmax(most, plot->series[s].x[i]);
        }
    }
    if (plot->x.log && least > 0 && least <= most) {
        plot->x.min = least / 1.1;
        plot->x.max = most * 1.1;
    }
}

bool document_draw(const json_t *block, FILE *page, struct error *error) {
    static const char *const formats[] = {"%.0f", "%.1f", "%.2f", "%.3f"};
    const json_t *source = value_at(block, "plot"), *list = value_at(source, "series");
    struct loans loans = {.error = error};
    struct plot plot = {.title = string_at(block, "title"), .series_count = json_array_size(list)};
    plot.x = read_axis(&loans, value_at(source, "x"));
    plot.y = read_axis(&loans, value_at(source, "y"));
    struct plot_series *series = borrow(&loans, plot.series_count, sizeof *series);
    for (size_t i = 0; series && i < plot.series_count; i++)
        series[i] = read_series(&loans, json_array_get(list, i));
    plot.series = series;
    plot.width = 620;
    fit_x_axis(&plot);

    size_t cells = json_array_size(value_at(source, "cells"));
    if (cells && cells == plot.x.name_count * plot.y.name_count) {
        plot.cells = numbers(&loans, value_at(source, "cells"), cells);
        plot.height = plot.y.name_count > 12 ? 560 : 0;
        if (real_at(source, "decimals") >= 0)
            plot.cell_format = formats[small_number(source, "decimals", COUNT_OF(formats) - 1)];
    }
    if (!loans.failed)
        plot_figure(&plot, json_string_value(json_array_get(value_at(block, "notes"), 0)), page);
    for (size_t i = 0; i < loans.count; i++)
        free(loans.arrays[i]);
    free(loans.arrays);
    return !loans.failed;
}
