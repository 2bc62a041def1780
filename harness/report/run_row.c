#include "report/run_row.h"

#include "base/memory.h"
#include "search/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEEDS = 1000 };

struct spread spread_at(const json_t *array, const char *path) {
    double values[MAX_SEEDS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(array) && count < MAX_SEEDS; i++) {
        const json_t *element = json_array_get(array, i);
        values[count] = path ? real_at(element, path) : real_or_nan(element);
        count += !isnan(values[count]);
    }
    return spread_of(values, count);
}

struct spread row_curve_at(const struct run_row *row, const char *curve, size_t epoch) {
    double values[MAX_SEEDS];
    size_t count = json_array_size(row->results);
    for (size_t i = 0; i < count; i++) {
        const json_t *scores = value_at(json_array_get(row->results, i), curve);
        values[i] =
            real_or_nan(json_array_get(scores, min_size(epoch, json_array_size(scores) - 1)));
    }
    return spread_of(values, count);
}

size_t row_curve_length(const struct run_row *row, const char *curve) {
    size_t length = 0;
    for (size_t i = 0; i < json_array_size(row->results); i++)
        length =
            max_size(length, json_array_size(value_at(json_array_get(row->results, i), curve)));
    return length;
}

bool search_check(const json_t *search, struct error *error) {
    const json_t *episodes = value_at(search, "episodes");
    bool ok = *string_at(search, "best.arch") && json_is_number(value_at(search, "best.reward")) &&
              json_array_size(episodes);
    for (size_t i = 0; ok && i < json_array_size(episodes); i++)
        ok = json_is_number(value_at(json_array_get(episodes, i), "reward"));
    return ok || FAIL(error, "not the output of `hdlab search --json`");
}

static bool check_classes(const json_t *array, size_t count, size_t classes) {
    for (size_t i = 0; i < count; i++) {
        double class = real_or_nan(json_array_get(array, i));
        if (!json_is_integer(json_array_get(array, i)) || class < 0 || class >= (double)classes)
            return false;
    }
    return json_array_size(array) == count;
}

static bool check_outcome(const json_t *result, const char *protocol, struct error *error) {
    const json_t *outcome = value_at(result, protocol), *scores = value_at(outcome, "scores");
    size_t count = json_array_size(value_at(result, "truth"));
    size_t classes = json_array_size(value_at(result, "classes"));
    if (!check_classes(value_at(outcome, "predicted"), count, classes))
        return FAIL(error, "%s.predicted must hold a class's number for each sample", protocol);
    for (size_t i = 0; classes == 2 && i < count; i++) {
        if (!json_is_number(json_array_get(scores, i)))
            return FAIL(error, "%s.scores must hold a number for each sample", protocol);
    }
    return true;
}

static bool check_result(const json_t *result, struct error *error) {
    if (strcmp(string_at(result, "format"), RESULT_FORMAT) != 0)
        return FAIL(error, "not a result of `hdlab final` or of a baseline");
    if (real_at(result, "version") != RESULT_VERSION)
        return FAIL(error, "a result of version %g; this hdlab reads version %d",
                    real_at(result, "version"), RESULT_VERSION);
    const json_t *truth = value_at(result, "truth");
    if (!json_array_size(truth) ||
        !check_classes(truth, json_array_size(truth), json_array_size(value_at(result, "classes"))))
        return FAIL(error, "truth must hold a class's number for each sample");
    return check_outcome(result, "held_out", error) &&
           (!value_at(result, "paper") || check_outcome(result, "paper", error));
}

static bool same_member(const json_t *a, const json_t *b, const char *path) {
    return value_at(a, path) == value_at(b, path) ||
           json_equal(value_at(a, path), value_at(b, path));
}

/* A file left over from other settings would otherwise be averaged in unseen. */
static bool check_fit(const struct run_row *row, const json_t *result, struct error *error) {
    static const char *const shared[] = {"method", "epochs", "classes", "samples", "truth"};
    const json_t *first = row_result(row);
    for (size_t i = 0; first && i < COUNT_OF(shared); i++) {
        if (!same_member(first, result, shared[i]))
            return FAIL(error, "'%s' differs from the other results of its folder", shared[i]);
    }
    /* A baseline tunes itself anew with each seed. */
    if (first && !strcmp(string_at(result, "method"), "hdc") &&
        !same_member(first, result, "settings"))
        return FAIL(error, "'settings' differs from the other results of its folder");
    for (size_t i = 0; i < json_array_size(row->results); i++) {
        if (same_member(json_array_get(row->results, i), result, "seed"))
            return FAIL(error, "another result of its folder has the same seed");
    }
    return json_array_size(row->results) < MAX_SEEDS ||
           FAIL(error, "a row has at most %d results", MAX_SEEDS);
}

bool row_add_result(struct run_row *row, json_t *result, struct error *error) {
    if (!check_result(result, error) || !check_fit(row, result, error))
        return false;
    if (!row->results)
        row->results = json_array();
    return json_array_append(row->results, result) == 0 || FAIL(error, "out of memory");
}

/* `work` has room for two numbers a sample. */
static bool add_seed(const struct population *population, const json_t *outcome, double *work,
                     double *totals, double *score, struct error *error) {
    double *shares = work, *scores = work + population->count, sum = 0;
    const json_t *values = value_at(outcome, population->roc_auc ? "scores" : "predicted");
    for (size_t i = 0; i < population->count; i++) {
        scores[i] = json_number_value(json_array_get(values, i));
        shares[i] = scores[i] == population->truth[i];
    }
    if (population->roc_auc && !roc_shares(population, scores, shares, error))
        return false;
    for (size_t i = 0; i < population->count; i++) {
        totals[i] += shares[i];
        sum += shares[i];
    }
    *score = sum / (double)population->count;
    return true;
}

static bool measure(const struct run_row *row, const char *protocol,
                    struct measurement *measurement, struct error *error) {
    size_t count = row->population.count, seeds = json_array_size(row->results);
    double stated[MAX_SEEDS], *work = allocate(count, 2 * sizeof *work, error);
    measurement->shares = allocate(count, sizeof *measurement->shares, error);
    bool ok = work && measurement->shares;
    for (size_t s = 0; ok && s < seeds; s++) {
        const json_t *result = json_array_get(row->results, s),
                     *outcome = value_at(result, protocol);
        double score;
        stated[s] = real_at(outcome, row->tested ? "test" : "valid");
        ok = add_seed(&row->population, outcome, work, measurement->shares, &score, error);
        if (ok && !(fabs(score - stated[s]) < 1e-8))
            ok = FAIL(error, "seed %.0f states a %s score of %.10g, but its predictions give %.10g",
                      real_at(result, "seed"), protocol, stated[s], score);
    }
    for (size_t i = 0; ok && i < count; i++)
        measurement->shares[i] /= (double)seeds;
    measurement->seeds = spread_of(stated, ok ? seeds : 0);
    free(work);
    return ok;
}

bool row_measure(struct run_row *row, struct error *error) {
    const json_t *first = row_result(row), *labels = value_at(first, "truth");
    row->valid = spread_at(row->results, "held_out.valid");
    row->held_out.seeds = row->paper.seeds = spread_of(NULL, 0);
    if (!first)
        return true;
    size_t count = json_array_size(labels), positives = 0;
    uint32_t *truth = allocate(count, sizeof *truth, error);
    if (!truth)
        return false;
    for (size_t i = 0; i < count; i++) {
        truth[i] = (uint32_t)json_integer_value(json_array_get(labels, i));
        positives += truth[i] == 1;
    }
    bool roc_auc = json_array_size(value_at(first, "classes")) == 2;
    row->population = (struct population){roc_auc, count, positives, truth};
    row->tested = json_is_number(value_at(first, "held_out.test"));
    if (roc_auc && (positives == 0 || positives == count))
        return FAIL(error, "ROC-AUC needs samples of both classes");
    if (row->search &&
        strcmp(string_at(row->search, "best.arch"), string_at(first, "settings")) != 0)
        return FAIL(error, "the results are not of the architecture that won search.json");
    return measure(row, "held_out", &row->held_out, error) &&
           (!value_at(first, "paper") || measure(row, "paper", &row->paper, error));
}

bool rows_comparable(const struct run_row *a, const struct run_row *b) {
    return row_result(a) && row_result(b) && a->tested == b->tested &&
           same_member(row_result(a), row_result(b), "truth");
}

void run_row_free(struct run_row *row) {
    free(row->name);
    json_decref(row->search);
    json_decref(row->results);
    free((void *)row->population.truth);
    free(row->held_out.shares);
    free(row->paper.shares);
    *row = (struct run_row){0};
}
