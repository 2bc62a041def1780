/* How far a score can be trusted: intervals for one score, and for the gap between two.
 * docs/results.md gives the formulas, and why a bootstrap would not do. */
#ifndef HDLAB_REPORT_INTERVALS_H
#define HDLAB_REPORT_INTERVALS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define CONFIDENCE 0.95

struct interval {
    double estimate, low, high;
};

/* Of the values of several seeds. The deviation is the sample's, and NAN for a single value. */
struct spread {
    size_t count;
    double mean, deviation, worst, best;
};

/* The samples behind a score. */
struct population {
    bool roc_auc; /* else accuracy */
    size_t count;
    size_t positives;      /* for a ROC-AUC */
    const uint32_t *truth; /* each sample's class; only gaps need it */
};

/* A method's score on a population, over its seeds. A sample's share is 1 if it was predicted
 * rightly or, for a ROC-AUC, the part of its pairs that were ranked rightly; averaged over seeds.
 */
struct measurement {
    struct spread seeds;
    double *shares;
};

struct spread spread_of(const double *values, size_t count);

/* The x for which a variable lies within -x .. x with this probability. */
double normal_bound(double confidence);
double student_bound(double confidence, size_t degrees);

/* Student's interval for a mean. The limits are NAN for a single value. */
struct interval mean_interval(const struct spread *spread, double confidence);

/* Every true score from which the observed one is not too far, by the variance that this true
 * score would have. So a perfect score on few samples still gets a wide interval. The limits are
 * NAN if the population is empty or lacks a class. */
struct interval score_interval(double score, const struct population *population,
                               double confidence);

/* The same, but wider if the shares vary more than the formula for a ROC-AUC expects, as they do
 * when a few positives are missed altogether. */
struct interval measurement_interval(const struct measurement *measurement,
                                     const struct population *population, double confidence);

/* Sets each sample's share of a ROC-AUC. Both classes must be present. */
bool roc_shares(const struct population *population, const double *scores, double *shares,
                struct error *error);

/* For a - b, both measured on the same samples. It allows for their correlation, and for the
 * spread between seeds. */
struct interval gap_interval(const struct measurement *a, const struct measurement *b,
                             const struct population *population, double confidence);

static inline bool interval_excludes_zero(struct interval interval) {
    return interval.low > 0 || interval.high < 0;
}

#endif
