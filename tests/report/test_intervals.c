#include "support/testing.h"

#include "base/random.h"
#include "data/metrics.h"
#include "report/intervals.h"

#include <math.h>

/* ClinTox's test set. */
enum { SAMPLES = 148, POSITIVES = 10, TRIALS = 2000 };

static uint32_t truth[SAMPLES];
static const struct population clintox = {true, SAMPLES, POSITIVES, truth};

static double gaussian(struct random *random) {
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

/* The shift between two unit normal distributions that gives this ROC-AUC. */
static double separation(double auc) {
    return M_SQRT2 * normal_bound(2 * auc - 1);
}

static struct measurement measure(const double *scores, double *shares) {
    struct error error;
    double auc;
    assert_ok(roc_shares(&clintox, scores, shares, &error), error);
    assert_ok(metric_roc_auc(truth, scores, SAMPLES, &auc, &error), error);
    return (struct measurement){spread_of(&auc, 1), shares};
}

static bool covers(struct interval interval, double value) {
    return interval.low <= value && value <= interval.high;
}

static void assert_interval(struct interval interval, double low, double high) {
    assert_near(interval.low, low, 1e-9);
    assert_near(interval.high, high, 1e-9);
}

/* The expected values here and in the next test are SciPy's. */
static void bounds_match_known_values(void **state) {
    (void)state;
    assert_near(normal_bound(0.95), 1.959963984540, 1e-9);
    assert_near(student_bound(0.95, 1), 12.706204736, 1e-7);
    assert_near(student_bound(0.95, 2), 4.302652730, 1e-7);
    assert_near(student_bound(0.95, 4), 2.776445105, 1e-7);
    assert_near(student_bound(0.95, 9), 2.262157163, 1e-7);
    assert_near(student_bound(0.99, 30), 2.749995654, 1e-7);

    struct spread spread = spread_of((const double[]){1, 2, 3, 4, 5}, 5);
    assert_near(spread.deviation, sqrt(2.5), 1e-12);
    assert_true(spread.worst == 1 && spread.best == 5);
    assert_near(mean_interval(&spread, 0.95).high, 3 + 2.776445105 * sqrt(0.5), 1e-7);
    spread = spread_of((const double[]){1}, 1);
    assert_true(isnan(spread.deviation) && isnan(mean_interval(&spread, 0.95).low));
}

static void score_intervals_match_known_values(void **state) {
    (void)state;
    assert_interval(score_interval(81.0 / 263, &(struct population){.count = 263}, 0.95),
                    0.2552885199, 0.3662095770);
    assert_interval(score_interval(0, &(struct population){.count = 20}, 0.95), 0, 0.1611251581);
    assert_interval(score_interval(1, &(struct population){.count = 29}, 0.95), 0.8830302015, 1);
    assert_interval(score_interval(1, &clintox, 0.95), 0.8943431115, 1);
    assert_interval(score_interval(1373.0 / 1380, &clintox, 0.95), 0.8846416444, 0.9997749273);
    assert_interval(score_interval(0.88, &clintox, 0.95), 0.7158046851, 0.9515891016);
    assert_true(isnan(score_interval(1, &(struct population){true, 5, 0, NULL}, 0.95).low));
}

static void shares_count_each_samples_pairs(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (uint32_t levels = 1; levels < 200; levels += 7) {
        double scores[SAMPLES], shares[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++)
            scores[i] = random_below(&random, levels);
        measure(scores, shares);
        for (size_t i = 0; i < SAMPLES; i++) {
            double right = 0, pairs = 0;
            for (size_t k = 0; k < SAMPLES; k++) {
                if (truth[k] == truth[i])
                    continue;
                right += scores[i] == scores[k] ? 0.5 : (scores[i] > scores[k]) == truth[i];
                pairs++;
            }
            assert_near(shares[i], right / pairs, 1e-12);
        }
    }
}

/* `hidden` is the share of positives that look like negatives: the hard case for ten of them. */
static double auc_coverage(double visible_auc, double hidden) {
    struct random random = random_stream(2, 0);
    double shift = separation(visible_auc), covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double scores[SAMPLES], shares[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++)
            scores[i] = gaussian(&random) + (truth[i] && random_unit(&random) >= hidden) * shift;
        struct measurement measured = measure(scores, shares);
        covered += covers(measurement_interval(&measured, &clintox, 0.95),
                          hidden / 2 + (1 - hidden) * visible_auc);
    }
    return covered / TRIALS;
}

static void auc_intervals_cover_the_truth(void **state) {
    (void)state;
    static const double cases[][2] = {{0.6, 0},   {0.88, 0},      {0.97, 0},
                                      {0.995, 0}, {0.9999, 0.05}, {0.9999, 0.2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double coverage = auc_coverage(cases[i][0], cases[i][1]);
        print_message("ROC-AUC %g, %g hidden: coverage %.3f\n", cases[i][0], cases[i][1], coverage);
        assert_true(coverage > 0.93);
    }
    assert_true(auc_coverage(0.6, 0) < 0.975);
}

struct rates {
    double covered, detected;
};

static struct rates auc_gap_rates(double first, double second, double correlation) {
    struct random random = random_stream(3, 0);
    struct rates rates = {0, 0};
    double shifts[2] = {separation(first), separation(second)};
    for (int trial = 0; trial < TRIALS; trial++) {
        double scores[2][SAMPLES], shares[2][SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            double common = sqrt(correlation) * gaussian(&random);
            for (int m = 0; m < 2; m++)
                scores[m][i] =
                    common + sqrt(1 - correlation) * gaussian(&random) + truth[i] * shifts[m];
        }
        struct measurement a = measure(scores[0], shares[0]), b = measure(scores[1], shares[1]);
        struct interval gap = gap_interval(&a, &b, &clintox, 0.95);
        rates.covered += (double)covers(gap, first - second) / TRIALS;
        rates.detected += (double)interval_excludes_zero(gap) / TRIALS;
    }
    return rates;
}

static void auc_gaps_cover_the_truth(void **state) {
    (void)state;
    static const double cases[][3] = {
        {0.8, 0.8, 0}, {0.8, 0.8, 0.8}, {0.99, 0.99, 0.5}, {0.995, 0.88, 0.3}, {0.9, 0.8, 0.8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double coverage = auc_gap_rates(cases[i][0], cases[i][1], cases[i][2]).covered;
        print_message("gap of %g and %g: coverage %.3f\n", cases[i][0], cases[i][1], coverage);
        assert_true(coverage > 0.93);
    }
    /* An interval that was merely wide would pass all of the above. */
    assert_true(auc_gap_rates(0.99, 0.65, 0.3).detected > 0.85);
    assert_true(auc_gap_rates(0.9, 0.75, 0.9).detected > 2 * auc_gap_rates(0.9, 0.75, 0).detected);
}

static void accuracy_gaps_cover_the_truth(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    static double shares[2][COUNT];
    const double accuracies[2] = {0.98, 0.96};
    const struct population population = {.count = COUNT};
    struct random random = random_stream(4, 0);
    double covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double means[2] = {0};
        for (size_t i = 0; i < COUNT; i++) {
            double common = random_unit(&random);
            bool alike = random_below(&random, 2);
            for (int m = 0; m < 2; m++) {
                shares[m][i] = (alike ? common : random_unit(&random)) < accuracies[m];
                means[m] += shares[m][i] / COUNT;
            }
        }
        struct measurement a = {spread_of(&means[0], 1), shares[0]};
        struct measurement b = {spread_of(&means[1], 1), shares[1]};
        covered += covers(gap_interval(&a, &b, &population, 0.95), 0.02);
    }
    assert_near(covered / TRIALS, 0.95, 0.02);
}

static void seeds_that_disagree_widen_a_gap(void **state) {
    (void)state;
    double shares[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        shares[i] = 0.8;
    struct measurement steady = {spread_of((const double[]){0.8, 0.8}, 2), shares};
    struct measurement erratic = {spread_of((const double[]){0.78, 0.82}, 2), shares};
    struct interval narrow = gap_interval(&steady, &steady, &clintox, 0.95);
    struct interval wide = gap_interval(&erratic, &steady, &clintox, 0.95);
    assert_near(wide.high, hypot(narrow.high, 12.706204736 * 0.02), 1e-7);
}

int main(void) {
    for (size_t i = 0; i < POSITIVES; i++)
        truth[7 * i] = 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_match_known_values),
        cmocka_unit_test(score_intervals_match_known_values),
        cmocka_unit_test(shares_count_each_samples_pairs),
        cmocka_unit_test(auc_intervals_cover_the_truth),
        cmocka_unit_test(auc_gaps_cover_the_truth),
        cmocka_unit_test(accuracy_gaps_cover_the_truth),
        cmocka_unit_test(seeds_that_disagree_widen_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
