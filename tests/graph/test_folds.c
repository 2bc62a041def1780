/* Nothing of an outer test fold may reach the choice of settings. */
#include "support/testing.h"

#include "base/random.h"
#include "graph/folds.h"

enum { MOST_GRAPHS = 200 };

static void count_list(size_t *counts, struct graph_list list) {
    for (size_t i = 0; i < list.count; i++)
        counts[list.items[i]]++;
}

static void check_fold(const struct graphs *graphs, const struct nested_fold *nested, bool whole) {
    size_t train[MOST_GRAPHS] = {0}, test[MOST_GRAPHS] = {0}, judged[MOST_GRAPHS] = {0};
    count_list(train, nested->outer.train);
    count_list(test, nested->outer.test);
    for (const struct partition *inner = nested->inner; inner < nested->inner + INNER_FOLDS;
         inner++) {
        size_t used[MOST_GRAPHS] = {0};
        count_list(used, inner->train);
        count_list(used, inner->test);
        count_list(judged, inner->test);
        for (size_t g = 0; g < graphs->count; g++)
            assert_true(whole ? used[g] == train[g] : used[g] <= train[g]);
    }
    double share = 0;
    for (size_t g = 0; g < graphs->count; g++) {
        assert_int_equal(train[g] + test[g], 1);
        assert_int_equal(judged[g], train[g]);
        share += graphs->classes[g] == 0 ? (double)test[g] - 1.0 / OUTER_FOLDS : 0;
    }
    assert_near(share, 0, 0.95); /* stratified */
}

static void folds_are_stratified_and_inner_ones_hold_only_training_graphs(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (size_t round = 0; round < 50; round++) {
        uint32_t classes[MOST_GRAPHS];
        struct graphs graphs = {.count = 20 + random_below(&random, MOST_GRAPHS - 20),
                                .classes = classes,
                                .class_count = 2 + round % 4};
        for (size_t g = 0; g < graphs.count; g++)
            classes[g] = random_below(&random, (uint32_t)graphs.class_count);
        size_t tested[MOST_GRAPHS] = {0}, inner_size = round % 2 ? 0 : 12;
        for (size_t fold = 0; fold < OUTER_FOLDS; fold++) {
            struct nested_fold nested;
            struct error error;
            assert_ok(
                nested_fold_make(&graphs, round, round % 3, fold, inner_size, &nested, &error),
                error);
            check_fold(&graphs, &nested, inner_size == 0);
            count_list(tested, nested.outer.test);
            nested_fold_free(&nested);
        }
        for (size_t g = 0; g < graphs.count; g++)
            assert_int_equal(tested[g], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_are_stratified_and_inner_ones_hold_only_training_graphs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
