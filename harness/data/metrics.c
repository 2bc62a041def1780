#include "data/metrics.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static double ratio(size_t part, size_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

double metric_accuracy(const uint32_t *truth, const uint32_t *predicted, size_t count) {
    size_t correct = 0;
    for (size_t i = 0; i < count; i++)
        correct += truth[i] == predicted[i];
    return ratio(correct, count);
}

static int descending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* A threshold that is lowered through the scores of classes 0 and 1. */
struct sweep {
    double *scores[2]; /* each class's, descending, in one allocation */
    size_t sizes[2], passed[2];
    double threshold;
};

static bool sweep_start(struct sweep *sweep, const uint32_t *truth, const double *scores,
                        size_t count, struct error *error) {
    double *sorted = allocate(count, sizeof *sorted, error);
    if (!sorted)
        return false;
    size_t negatives = 0, positives = 0;
    for (size_t i = 0; i < count; i++) {
        if (truth[i] > 1)
            continue;
        if (isnan(scores[i])) {
            free(sorted);
            return FAIL(error, "score %zu is not a number", i + 1);
        }
        sorted[truth[i] ? count - ++positives : negatives++] = scores[i];
    }
    *sweep = (struct sweep){.scores = {sorted, sorted + count - positives},
                            .sizes = {negatives, positives},
                            .threshold = INFINITY};
    for (size_t c = 0; c < 2; c++)
        qsort(sweep->scores[c], sweep->sizes[c], sizeof *sorted, descending);
    return true;
}

/* Lowers the threshold to the next distinct score. Returns false if there is none. */
static bool sweep_step(struct sweep *sweep) {
    size_t *passed = sweep->passed;
    if (passed[0] == sweep->sizes[0] && passed[1] == sweep->sizes[1])
        return false;
    sweep->threshold = -INFINITY;
    for (size_t c = 0; c < 2; c++) {
        if (passed[c] < sweep->sizes[c] && sweep->scores[c][passed[c]] > sweep->threshold)
            sweep->threshold = sweep->scores[c][passed[c]];
    }
    for (size_t c = 0; c < 2; c++) {
        while (passed[c] < sweep->sizes[c] && sweep->scores[c][passed[c]] == sweep->threshold)
            passed[c]++;
    }
    return true;
}

bool metric_roc_auc(const uint32_t *truth, const double *scores, size_t count, double *auc,
                    struct error *error) {
    struct sweep sweep;
    if (!sweep_start(&sweep, truth, scores, count, error))
        return false;
    /* Pairs are counted in halves, so that all is exact up to the one division. */
    size_t halves = 0, negatives = 0, positives = 0;
    while (sweep_step(&sweep)) {
        halves += (sweep.passed[0] - negatives) * (sweep.passed[1] + positives);
        negatives = sweep.passed[0];
        positives = sweep.passed[1];
    }
    *auc = ratio(halves, 2 * negatives * positives);
    free(sweep.scores[0]);
    return true;
}

struct roc_point *metric_roc_curve(const uint32_t *truth, const double *scores, size_t count,
                                   size_t *points, struct error *error) {
    struct sweep sweep;
    *points = 0;
    if (!sweep_start(&sweep, truth, scores, count, error))
        return NULL;
    struct roc_point *curve = allocate(count + 1, sizeof *curve, error);
    for (bool more = curve && sweep.sizes[0] && sweep.sizes[1]; more; more = sweep_step(&sweep))
        curve[(*points)++] =
            (struct roc_point){ratio(sweep.passed[0], sweep.sizes[0]),
                               ratio(sweep.passed[1], sweep.sizes[1]), sweep.threshold};
    free(sweep.scores[0]);
    return curve;
}

struct class_figures *metric_per_class(const uint32_t *truth, const uint32_t *predicted,
                                       size_t count, size_t classes, struct error *error) {
    struct class_figures *figures = allocate(classes, sizeof *figures, error);
    if (!figures)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        figures[truth[i]].samples++;
        figures[predicted[i]].predicted++;
        figures[truth[i]].correct += truth[i] == predicted[i];
    }
    for (struct class_figures *one = figures; one < figures + classes; one++) {
        one->precision = ratio(one->correct, one->predicted);
        one->recall = ratio(one->correct, one->samples);
        one->f1 = ratio(2 * one->correct, one->samples + one->predicted);
    }
    return figures;
}

size_t *metric_confusion(const uint32_t *truth, const uint32_t *predicted, size_t count,
                         size_t classes, struct error *error) {
    size_t *matrix = allocate(classes * classes, sizeof *matrix, error);
    for (size_t i = 0; matrix && i < count; i++)
        matrix[truth[i] * classes + predicted[i]]++;
    return matrix;
}
