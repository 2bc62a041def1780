/* Rank statistics for timings, which have long tails and no known distribution. */
#ifndef HDLAB_REPORT_RANKS_H
#define HDLAB_REPORT_RANKS_H

#include "base/error.h"

#include <stddef.h>

/* The ratio of times b to times a, by Hodges and Lehmann's estimator on their logarithms. */
struct ratio {
    double value;
    double low, high; /* a 95% interval; 0 and infinity if the samples are too few for one */
    double p;         /* two-sided, against a ratio of 1 */
    double least_p;   /* the smallest p that samples of these sizes can give */
};

/* Independent samples, by the Mann-Whitney test. */
bool ratio_unpaired(const double *a, size_t a_count, const double *b, size_t b_count,
                    struct ratio *ratio, struct error *error);

/* a[i] and b[i] were taken together, so drift cancels: Wilcoxon's signed-rank test. */
bool ratio_paired(const double *a, const double *b, size_t count, struct ratio *ratio,
                  struct error *error);

/* Holm's correction, in place: the chance of any false alarm stays below the chosen level. */
bool holm_correct(double *p, size_t count, struct error *error);

void sort_reals(double *values, size_t count);
double sorted_quantile(const double *sorted, size_t count, double part);

#endif
