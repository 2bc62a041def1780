#include "support/testing.h"

#include "base/random.h"
#include "data/classes.h"
#include "data/split.h"

#include <stdlib.h>

/* Each sample is one token: its own number. The classes take turns while they have samples. */
static struct corpus numbered_samples(const size_t *sizes, size_t classes) {
    struct error error;
    struct corpus corpus = {.mode = TOKENS_CHARS};
    for (size_t turn = 0; turn < 100; turn++) {
        for (uint32_t c = 0; c < classes; c++) {
            uint32_t token = (uint32_t)corpus.count;
            assert_ok(turn >= sizes[c] || corpus_append(&corpus, &token, 1, c, &error), error);
        }
    }
    assert_ok(corpus_set_classes(&corpus, (char *[]){"a", "b", "c", "d"}, classes, &error), error);
    return corpus;
}

static void the_split_is_that_of_an_independent_program(void **state) {
    (void)state;
    const uint32_t train[] = {0, 3, 4, 7, 8, 11, 13, 15, 16, 18}, valid[] = {1, 2, 12, 17};
    struct error error;
    struct split split;
    struct corpus whole = numbered_samples((size_t[]){10, 10}, 2);
    struct split_rule rule = {.seed = 3, .per_class = 7};
    assert_ok(split_stratified(&whole, &rule, &split, &error), error);
    assert_int_equal(split.train.count, COUNT_OF(train));
    assert_memory_equal(split.train.tokens, train, sizeof train);
    assert_int_equal(split.valid.count, COUNT_OF(valid));
    assert_memory_equal(split.valid.tokens, valid, sizeof valid);
    assert_int_equal(split.test.count, 0);
    split_free(&split);
    corpus_free(&whole);
}

static void assert_sizes(const struct corpus *part, const size_t *expected) {
    struct error error;
    size_t *sizes = corpus_class_sizes(part, &error);
    assert_memory_equal(sizes, expected, part->class_count * sizeof *sizes);
    free(sizes);
}

static void tiny_classes_serve_training_first(void **state) {
    (void)state;
    struct error error;
    struct split split;
    struct corpus whole = numbered_samples((size_t[]){1, 2, 3, 100}, 4);
    struct split_rule rule = {.seed = 1, .test_percent = 20};
    assert_ok(split_stratified(&whole, &rule, &split, &error), error);
    assert_sizes(&split.train, (size_t[]){1, 1, 1, 64});
    assert_sizes(&split.valid, (size_t[]){0, 1, 1, 16});
    assert_sizes(&split.test, (size_t[]){0, 0, 1, 20});
    split_free(&split);
    rule.per_class = 1;
    assert_false(split_stratified(&whole, &rule, &split, &error));
    assert_contains(error.message, "no sample is left for validation");
    corpus_free(&whole);
}

static void each_sample_is_in_one_part_in_input_order(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (uint64_t seed = 0; seed < 200; seed++) {
        size_t sizes[] = {2 + random_below(&random, 90), random_below(&random, 4), 17};
        struct error error;
        struct split split;
        struct corpus whole = numbered_samples(sizes, COUNT_OF(sizes));
        struct split_rule rule = {.seed = seed, .test_percent = random_below(&random, 101)};
        assert_ok(split_stratified(&whole, &rule, &split, &error), error);
        const struct corpus *parts[] = {&split.train, &split.valid, &split.test};
        size_t next[COUNT_OF(parts)] = {0};
        for (uint32_t sample = 0; sample < whole.count; sample++) {
            size_t holders = 0;
            for (size_t p = 0; p < COUNT_OF(parts); p++) {
                if (next[p] < parts[p]->count && parts[p]->tokens[next[p]] == sample) {
                    assert_int_equal(parts[p]->labels[next[p]++], whole.labels[sample]);
                    holders++;
                }
            }
            assert_int_equal(holders, 1);
        }
        assert_int_equal(split.train.count + split.valid.count + split.test.count, whole.count);
        split_free(&split);
        corpus_free(&whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_split_is_that_of_an_independent_program),
        cmocka_unit_test(tiny_classes_serve_training_first),
        cmocka_unit_test(each_sample_is_in_one_part_in_input_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
