/* Scores of predictions against true classes. */
#ifndef HDLAB_DATA_METRICS_H
#define HDLAB_DATA_METRICS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

double metric_accuracy(const uint32_t *truth, const uint32_t *predicted, size_t count);

/* Class 1 is the positive one, and ties count half. Gives NAN if class 0 or 1 is absent. */
bool metric_roc_auc(const uint32_t *truth, const double *scores, size_t count, double *auc,
                    struct error *error);

struct roc_point {
    double false_positive_rate, true_positive_rate;
    double threshold; /* scores of at least this count as positive; infinite at the first point */
};

/* The curve from (0, 0) to (1, 1), with a point for each distinct score, to be released with
 * free(). It has no points if class 0 or 1 is absent. */
struct roc_point *metric_roc_curve(const uint32_t *truth, const double *scores, size_t count,
                                   size_t *points, struct error *error);

/* A figure whose divisor is 0 is NAN: the precision of a class never predicted, the recall of one
 * with no sample, and the F1 of one that is both. */
struct class_figures {
    size_t samples, predicted, correct;
    double precision, recall, f1;
};

/* The figures of each class, to be released with free(). */
struct class_figures *metric_per_class(const uint32_t *truth, const uint32_t *predicted,
                                       size_t count, size_t classes, struct error *error);

/* A row for each true class and a column for each predicted one, to be released with free(). */
size_t *metric_confusion(const uint32_t *truth, const uint32_t *predicted, size_t count,
                         size_t classes, struct error *error);

#endif
