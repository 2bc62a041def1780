#include "report/ranks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many values in all, the counts of arrangements are below 2^53, and so exact. */
enum { EXACT_VALUES = 50 };

static const double TAIL = 0.025;

static int by_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_reals(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

double sorted_quantile(const double *sorted, size_t count, double part) {
    double place = part * (double)(count - 1);
    size_t below = (size_t)place, above = min_size(below + 1, count - 1);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

/* Both tests count the positive ones among `count` shifts. These functions leave the chance that
 * at most k are positive, when nothing differs, in chance[k]. */
static void accumulate(double *chance, size_t count) {
    for (size_t k = 1; k <= count; k++)
        chance[k] += chance[k - 1];
    for (size_t k = 0; k <= count; k++)
        chance[k] /= chance[count];
}

static void normal_chances(double *chance, size_t count, double variance) {
    for (size_t k = 0; k <= count; k++)
        chance[k] = erfc(((double)count / 2 - (double)k - 0.5) / sqrt(2 * variance)) / 2;
}

/* The coefficients of the product of (1 - q^(m + i)) / (1 - q^i), for i = 1 .. n. */
static void mann_whitney_chances(double *chance, size_t m, size_t n) {
    size_t count = m * n;
    if (m + n > EXACT_VALUES) {
        normal_chances(chance, count, (double)count * (double)(m + n + 1) / 12);
        return;
    }
    chance[0] = 1;
    for (size_t i = 1; i <= n; i++) {
        for (size_t k = count; k >= m + i; k--)
            chance[k] -= chance[k - m - i];
        for (size_t k = i; k <= count; k++)
            chance[k] += chance[k - i];
    }
    accumulate(chance, count);
}

/* The coefficients of the product of (1 + q^i), for i = 1 .. n. */
static void signed_rank_chances(double *chance, size_t n) {
    size_t count = n * (n + 1) / 2;
    if (n > EXACT_VALUES) {
        normal_chances(chance, count, (double)count * (double)(2 * n + 1) / 12);
        return;
    }
    chance[0] = 1;
    for (size_t i = 1; i <= n; i++) {
        for (size_t k = count; k >= i; k--)
            chance[k] += chance[k - i];
    }
    accumulate(chance, count);
}

static struct ratio judge_shifts(double *shifts, size_t count, const double *chance) {
    sort_reals(shifts, count);
    size_t positive = 0, negative = 0, outside = 0;
    for (size_t i = 0; i < count; i++) {
        positive += shifts[i] > 0;
        negative += shifts[i] < 0;
    }
    while (chance[outside] <= TAIL)
        outside++;
    /* A tie counts against the difference, which can only raise p. */
    return (struct ratio){.value = exp(sorted_quantile(shifts, count, 0.5)),
                          .low = outside ? exp(shifts[outside - 1]) : 0,
                          .high = outside ? exp(shifts[count - outside]) : INFINITY,
                          .p = fmin(1, 2 * chance[count - max_size(positive, negative)]),
                          .least_p = fmin(1, 2 * chance[0])};
}

bool ratio_unpaired(const double *a, size_t a_count, const double *b, size_t b_count,
                    struct ratio *ratio, struct error *error) {
    size_t count = a_count * b_count;
    double *shifts = allocate(2 * count + 1, sizeof *shifts, error);
    if (!shifts)
        return false;
    for (size_t i = 0; i < count; i++)
        shifts[i] = log(b[i % b_count] / a[i / b_count]);
    mann_whitney_chances(shifts + count, a_count, b_count);
    *ratio = judge_shifts(shifts, count, shifts + count);
    free(shifts);
    return true;
}

bool ratio_paired(const double *a, const double *b, size_t count, struct ratio *ratio,
                  struct error *error) {
    size_t averages = count * (count + 1) / 2, used = 0;
    double *shifts = allocate(2 * averages + 1, sizeof *shifts, error);
    if (!shifts)
        return false;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++)
            shifts[used++] = (log(b[i] / a[i]) + log(b[j] / a[j])) / 2;
    }
    signed_rank_chances(shifts + averages, count);
    *ratio = judge_shifts(shifts, averages, shifts + averages);
    free(shifts);
    return true;
}

static int by_target(const void *a, const void *b) {
    return by_value(*(double *const *)a, *(double *const *)b);
}

bool holm_correct(double *p, size_t count, struct error *error) {
    double **order = allocate(count, sizeof *order, error);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = &p[i];
    qsort(order, count, sizeof *order, by_target);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, fmin(1, *order[i] * (double)(count - i)));
        *order[i] = highest;
    }
    free(order);
    return true;
}
