#include "report/intervals.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { BISECTIONS = 64 };

struct spread spread_of(const double *values, size_t count) {
    struct spread spread = {count, NAN, NAN, NAN, NAN};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        spread.worst = fmin(spread.worst, values[i]);
        spread.best = fmax(spread.best, values[i]);
    }
    if (count)
        spread.mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - spread.mean) * (values[i] - spread.mean);
    if (count > 1)
        spread.deviation = sqrt(squares / (double)(count - 1));
    return spread;
}

double normal_bound(double confidence) {
    double low = 0, high = 40;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(erf(middle / M_SQRT2) < confidence ? &low : &high) = middle;
    }
    return high;
}

/* The probability of |t| < sqrt(degrees) tan(angle): for whole degrees, a finite series. */
static double student_mass(double angle, size_t degrees) {
    bool odd = degrees % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t k = odd ? 3 : 2; k <= degrees; k += 2) {
        sum += term;
        term *= cosine * cosine * (double)(k - 1) / (double)k;
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_bound(double confidence, size_t degrees) {
    double low = 0, high = M_PI_2;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(student_mass(middle, degrees) < confidence ? &low : &high) = middle;
    }
    return sqrt((double)degrees) * tan(high);
}

static double mean_margin(const struct spread *spread, double confidence) {
    if (spread->count < 2)
        return NAN;
    return student_bound(confidence, spread->count - 1) * spread->deviation /
           sqrt((double)spread->count);
}

struct interval mean_interval(const struct spread *spread, double confidence) {
    double margin = mean_margin(spread, confidence);
    return (struct interval){spread->mean, spread->mean - margin, spread->mean + margin};
}

/* The variance of the observed score, if the true one is x. For accuracy it is the binomial one,
 * which gives Wilson's interval. For a ROC-AUC it is Hanley and McNeil's, made symmetric in the
 * two classes as Newcombe does. */
static double score_variance(double x, const struct population *population) {
    double count = (double)population->count, positives = (double)population->positives;
    if (!population->roc_auc)
        return x * (1 - x) / count;
    double dependence = (count / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x));
    return x * (1 - x) * (1 + dependence) / (positives * (count - positives));
}

static double score_limit(double score, double end, const struct population *population, double z) {
    double inside = score, outside = end;
    for (int i = 0; i < BISECTIONS; i++) {
        double x = (inside + outside) / 2;
        bool plausible = (x - score) * (x - score) <= z * z * score_variance(x, population);
        *(plausible ? &inside : &outside) = x;
    }
    return inside;
}

/* `excess` multiplies the variance. */
static struct interval widened_interval(double score, const struct population *population,
                                        double confidence, double excess) {
    bool one_class = population->positives == 0 || population->positives >= population->count;
    if (isnan(score) || !population->count || (population->roc_auc && one_class))
        return (struct interval){score, NAN, NAN};
    double z = normal_bound(confidence) * sqrt(excess);
    return (struct interval){score, score_limit(score, 0, population, z),
                             score_limit(score, 1, population, z)};
}

struct interval score_interval(double score, const struct population *population,
                               double confidence) {
    return widened_interval(score, population, confidence, 1);
}

struct ranked {
    double score;
    size_t sample;
};

static int by_score(const void *left, const void *right) {
    const struct ranked *a = left, *b = right;
    return (a->score > b->score) - (a->score < b->score);
}

bool roc_shares(const struct population *population, const double *scores, double *shares,
                struct error *error) {
    size_t count = population->count;
    struct ranked *order = allocate(count, sizeof *order, error);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (struct ranked){scores[i], i};
    qsort(order, count, sizeof *order, by_score);

    double below[2] = {0}, positives = (double)population->positives;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0};
        for (; end < count && !by_score(&order[end], &order[first]); end++)
            tied[population->truth[order[end].sample] != 0]++;
        double of_positive = (below[0] + tied[0] / 2) / ((double)count - positives);
        double of_negative = 1 - (below[1] + tied[1] / 2) / positives;
        for (size_t i = first; i < end; i++)
            shares[order[i].sample] =
                population->truth[order[i].sample] ? of_positive : of_negative;
        below[0] += tied[0];
        below[1] += tied[1];
    }
    free(order);
    return true;
}

/* Of two scores, from their shares. A ROC-AUC is the mean share within either class, so each
 * class adds its own term, as in DeLong's estimate. */
static double covariance(const struct measurement *a, const struct measurement *b,
                         const struct population *population) {
    double sums[2] = {0}, sizes[2] = {0}, total = 0;
    for (size_t i = 0; i < population->count; i++) {
        bool stratum = population->roc_auc && population->truth[i];
        sums[stratum] += (a->shares[i] - a->seeds.mean) * (b->shares[i] - b->seeds.mean);
        sizes[stratum]++;
    }
    for (int stratum = 0; stratum < 2; stratum++) {
        if (sizes[stratum] > 1)
            total += sums[stratum] / (sizes[stratum] * (sizes[stratum] - 1));
    }
    return total;
}

struct interval measurement_interval(const struct measurement *measurement,
                                     const struct population *population, double confidence) {
    double score = measurement->seeds.mean, excess = 1;
    if (population->roc_auc && score > 0 && score < 1)
        excess =
            covariance(measurement, measurement, population) / score_variance(score, population);
    return widened_interval(score, population, confidence, fmax(1, excess));
}

static double correlation(const struct measurement *a, const struct measurement *b,
                          const struct population *population) {
    double scale = sqrt(covariance(a, a, population) * covariance(b, b, population));
    return scale > 0 ? covariance(a, b, population) / scale : 0;
}

static double seed_margin(const struct measurement *measurement, double confidence) {
    return measurement->seeds.count > 1 ? mean_margin(&measurement->seeds, confidence) : 0;
}

static double combine_margins(double a, double b, double r, double seeds) {
    return sqrt(fmax(0, a * a + b * b - 2 * r * a * b) + seeds * seeds);
}

/* Each limit takes, from either score's own interval, the side that works towards it. */
struct interval gap_interval(const struct measurement *a, const struct measurement *b,
                             const struct population *population, double confidence) {
    struct interval x = measurement_interval(a, population, confidence);
    struct interval y = measurement_interval(b, population, confidence);
    double gap = x.estimate - y.estimate, r = correlation(a, b, population);
    double seeds = hypot(seed_margin(a, confidence), seed_margin(b, confidence));
    double down = combine_margins(x.estimate - x.low, y.high - y.estimate, r, seeds);
    double up = combine_margins(x.high - x.estimate, y.estimate - y.low, r, seeds);
    return (struct interval){gap, fmax(-1, gap - down), fmin(1, gap + up)};
}
