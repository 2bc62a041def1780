/* One row of a table: a method's results on a task, one for each seed, and its search if any. */
#ifndef HDLAB_REPORT_RUN_ROW_H
#define HDLAB_REPORT_RUN_ROW_H

#include "base/json.h"
#include "report/intervals.h"

/* Start from {0}. Measurements that the results do not hold have no seeds. */
struct run_row {
    char *name;
    json_t *search;  /* or NULL */
    json_t *results; /* an array */
    bool tested;     /* else `held_out` and `population` are of the validation part */
    struct population population;
    struct measurement held_out, paper;
    struct spread valid;
};

/* Checks a result against the row's others, and keeps a reference to it. */
bool row_add_result(struct run_row *row, json_t *result, struct error *error);

/* Once all are added: scores the stored predictions, and fails unless the results say the same. */
bool row_measure(struct run_row *row, struct error *error);
void run_row_free(struct run_row *row);

/* Checks that a value is the output of `hdlab search --json`. */
bool search_check(const json_t *search, struct error *error);

/* Whether two rows were scored on the same samples, as far as their labels can tell. */
bool rows_comparable(const struct run_row *a, const struct run_row *b);

/* Of the numbers at `path` in an array's elements; with a path of NULL, of the elements. */
struct spread spread_at(const json_t *array, const char *path);

/* The first result, which has what all share; NULL if the row is NULL or has none. */
static inline const json_t *row_result(const struct run_row *row) {
    return row ? json_array_get(row->results, 0) : NULL;
}

static inline struct interval row_interval(const struct run_row *row,
                                           const struct measurement *measurement) {
    return measurement_interval(measurement, &row->population, CONFIDENCE);
}

/* The seeds' scores at an epoch of "curve.valid" or "curve.test". A training that has ended keeps
 * its last score. */
struct spread row_curve_at(const struct run_row *row, const char *curve, size_t epoch);
size_t row_curve_length(const struct run_row *row, const char *curve);

#endif
