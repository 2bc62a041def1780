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

#endif
