#include "support/testing.h"

#include "base/json.h"
#include "base/random.h"

#include <stdio.h>

#define SENTENCES "\"$ROOT\"/datasets/sample/languages"
#define SMALL "--arch dim=200,gram=2 --seed 3"

/* Two classes that overlap, so that the scores wander from epoch to epoch. */
static int write_noisy_table(void **state) {
    (void)state;
    static const char *const parts[] = {"train", "train", "train", "valid", "test"};
    struct random random = random_stream(5, 0);
    FILE *file = fopen(scratch_path("noisy.csv"), "w");
    assert_non_null(file);
    fputs("smiles,label,split\n", file);
    for (int i = 0; i < 400; i++) {
        for (int k = 0; k < 8; k++)
            fputc('A' + (int)random_below(&random, 6) + (i % 2 && k < 2), file);
        fprintf(file, ",%d,%s\n", i % 2, parts[i % 5]);
    }
    return fclose(file);
}

static size_t first_best(const json_t *curve) {
    size_t best = 0;
    for (size_t i = 0; i < json_array_size(curve); i++) {
        if (json_number_value(json_array_get(curve, i)) >
            json_number_value(json_array_get(curve, best)))
            best = i;
    }
    return best;
}

static void each_protocol_matches_a_model_trained_to_its_epoch(void **state) {
    (void)state;
    static const char *const protocols[][2] = {{"held_out", "curve.valid"},
                                               {"paper", "curve.test"}};
    const json_t *result = shell_json("hdlab final noisy.csv " SMALL " --epochs 30 --json");
    assert_true(real_at(result, "held_out.epoch") != real_at(result, "paper.epoch"));
    for (size_t p = 0; p < COUNT_OF(protocols); p++) {
        const json_t *outcome = value_at(result, protocols[p][0]);
        size_t epoch = first_best(value_at(result, protocols[p][1]));
        assert_int_equal(real_at(outcome, "epoch"), epoch);
        shell_ok("hdlab train noisy.csv -o model " SMALL " --epochs %zu", epoch);
        const json_t *test = shell_json("hdlab eval model noisy.csv --json");
        const json_t *valid = shell_json("hdlab eval model noisy.csv --split valid --json");
        assert_near(real_at(outcome, "test"), real_at(test, "roc_auc"), 0);
        assert_near(real_at(outcome, "valid"), real_at(valid, "roc_auc"), 0);
    }
}

static void test_samples_never_steer_the_held_out_epoch(void **state) {
    (void)state;
    const json_t *with = shell_json("hdlab final noisy.csv " SMALL " --epochs 30 --json");
    const json_t *without =
        shell_json("hdlab final noisy.csv " SMALL " --epochs 30 --no-test --json");
    assert_true(json_equal(value_at(with, "curve.valid"), value_at(without, "curve.valid")));
    assert_true(json_equal(value_at(with, "held_out.epoch"), value_at(without, "held_out.epoch")));
    assert_null(value_at(without, "paper"));
    assert_true(json_is_null(value_at(without, "held_out.test")));
    assert_int_equal(json_array_size(value_at(without, "curve.test")), 0);
}

static void without_validation_the_last_epoch_counts(void **state) {
    (void)state;
    const json_t *result = shell_json("hdlab final " SENTENCES "/train --test " SENTENCES
                                      "/test --arch dim=40 --epochs 4 --json");
    assert_int_equal(real_at(result, "held_out.epoch"), 4);
    shell_ok("hdlab train " SENTENCES "/train -o model --arch dim=40 --epochs 4");
    assert_near(real_at(result, "held_out.test"),
                real_at(shell_json("hdlab eval model " SENTENCES "/test --json"), "accuracy"), 0);
}

static void retraining_ends_with_the_first_epoch_without_updates(void **state) {
    (void)state;
    const json_t *result =
        shell_json("hdlab final " SENTENCES "/train --validate --epochs 1000 --json");
    const json_t *updates = value_at(result, "curve.updates");
    size_t count = json_array_size(updates);
    assert_in_range(count, 1, 50);
    assert_int_equal(json_integer_value(json_array_get(updates, count - 1)), 0);
    assert_int_equal(json_array_size(value_at(result, "curve.valid")), count + 1);
    assert_int_equal(real_at(result, "samples.test"), 0);
    assert_int_equal(real_at(result, "samples.valid"), json_array_size(value_at(result, "truth")));
}

static void only_the_timing_depends_on_tier_and_threads(void **state) {
    (void)state;
    json_t *a = shell_json("hdlab final noisy.csv " SMALL " --isa scalar --threads 1 --json");
    json_t *b = shell_json("hdlab final noisy.csv " SMALL " --threads 3 -o b.json >&2; cat b.json");
    assert_int_equal(json_object_del(a, "timing") + json_object_del(b, "timing"), 0);
    assert_true(json_equal(a, b));
}

static void arch_changes_the_keys_of_a_winner(void **state) {
    (void)state;
    scratch_write("search.json", "{\"best\": {\"arch\": \"dim=300,gram=2,margin=20\"}}");
    const char *out = shell_ok("hdlab final noisy.csv --winner search.json --arch margin=0,op=or");
    assert_contains(out, "dim=300,sparsity=50,gram=2,");
    assert_contains(out, "op=or\n");
    assert_contains(out, "95% interval");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SENTENCES "/train", "nothing to score"},
        {"noisy.csv --test noisy.csv --no-test", "contradict"},
        {"noisy.csv -o noisy.csv", "overwrite the data"},
        {"noisy.csv --winner noisy.csv", "noisy.csv:1: not valid JSON"},
        {"noisy.csv --winner empty.json", "no best.arch"},
        {"lopsided.csv", "no test sample has the label 'b'"},
    };
    scratch_write("empty.json", "{}");
    scratch_write("lopsided.csv", "smiles,label,split\nC,a,train\nN,b,train\nCC,a,test\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = shell("hdlab final %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_protocol_matches_a_model_trained_to_its_epoch),
        cmocka_unit_test(test_samples_never_steer_the_held_out_epoch),
        cmocka_unit_test(without_validation_the_last_epoch_counts),
        cmocka_unit_test(retraining_ends_with_the_first_epoch_without_updates),
        cmocka_unit_test(only_the_timing_depends_on_tier_and_threads),
        cmocka_unit_test(arch_changes_the_keys_of_a_winner),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, write_noisy_table, NULL);
}
