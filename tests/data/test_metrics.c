#include "support/testing.h"

#include "base/random.h"
#include "data/metrics.h"

#include <math.h>
#include <stdlib.h>

static double auc_by_pairs(const uint32_t *truth, const double *scores, size_t count) {
    double wins = 0, pairs = 0;
    for (size_t p = 0; p < count; p++) {
        for (size_t n = 0; n < count; n++) {
            if (truth[p] == 1 && truth[n] == 0) {
                wins += (scores[p] > scores[n]) + 0.5 * (scores[p] == scores[n]);
                pairs++;
            }
        }
    }
    return wins / pairs;
}

static void auc_counts_pairs_and_is_the_area_under_the_curve(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 500; trial++) {
        uint32_t truth[60];
        double scores[60], auc, area = 0;
        size_t count = 2 + random_below(&random, 59), points;
        uint32_t levels = 1 + random_below(&random, 40);
        for (size_t i = 0; i < count; i++) {
            truth[i] = i < 2 ? (uint32_t)i : random_below(&random, 2);
            scores[i] = random_below(&random, levels) - 3.0;
        }
        struct error error;
        assert_ok(metric_roc_auc(truth, scores, count, &auc, &error), error);
        assert_near(auc, auc_by_pairs(truth, scores, count), 0);
        struct roc_point *curve = metric_roc_curve(truth, scores, count, &points, &error);
        assert_ok(curve, error);
        for (size_t i = 1; i < points; i++) {
            assert_true(curve[i].threshold < curve[i - 1].threshold);
            area += (curve[i].false_positive_rate - curve[i - 1].false_positive_rate) *
                    (curve[i].true_positive_rate + curve[i - 1].true_positive_rate) / 2;
        }
        assert_near(area, auc, 1e-12);
        assert_near(curve[points - 1].true_positive_rate, 1, 0);
        free(curve);
    }
}

static void auc_needs_both_classes_and_numbers(void **state) {
    (void)state;
    struct error error;
    double auc = 0;
    size_t points = 1;
    const uint32_t truth[] = {1, 1, 0};
    const double scores[] = {0.1, 0.2, NAN};
    assert_ok(metric_roc_auc(truth, scores, 2, &auc, &error), error);
    assert_true(isnan(auc));
    free(metric_roc_curve(truth, scores, 2, &points, &error));
    assert_int_equal(points, 0);
    assert_false(metric_roc_auc(truth, scores, 3, &auc, &error));
}

static void figures_of_each_class(void **state) {
    (void)state;
    struct error error;
    const uint32_t truth[] = {0, 0, 0, 1, 1, 2}, predicted[] = {0, 0, 1, 1, 1, 1};
    const size_t expected[] = {2, 1, 0, 0, 2, 0, 0, 1, 0};
    assert_near(metric_accuracy(truth, predicted, 6), 4.0 / 6, 0);
    size_t *matrix = metric_confusion(truth, predicted, 6, 3, &error);
    assert_memory_equal(matrix, expected, sizeof expected);
    struct class_figures *figures = metric_per_class(truth, predicted, 6, 3, &error);
    assert_ok(figures, error);
    assert_near(figures[0].recall, 2.0 / 3, 0);
    assert_near(figures[0].f1, 0.8, 0);
    assert_near(figures[1].precision, 0.5, 0);
    assert_true(isnan(figures[2].precision));
    assert_near(figures[2].f1, 0, 0);
    free(matrix);
    free(figures);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auc_counts_pairs_and_is_the_area_under_the_curve),
        cmocka_unit_test(auc_needs_both_classes_and_numbers),
        cmocka_unit_test(figures_of_each_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
