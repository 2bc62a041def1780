/* Holds the real binary, on every tier and several thread counts, to the values of an independent
 * NumPy implementation of the method (expected_runs.json).
 *
 * $HDLAB_UNDER_TEST replaces the command `hdlab`, for instance to run it under an emulator.
 * $HDLAB_TEST_TIERS and $HDLAB_TEST_THREADS, lists with spaces, replace the defaults. */
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HDLAB "${HDLAB_UNDER_TEST:-hdlab}"

static const double TOLERANCE = 1e-12;

static double number(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void train(const json_t *run, const char *data, const char *options) {
    json_t *result =
        shell_json(HDLAB " train %s -o model --arch %s --seed %.0f --epochs %.0f --json %s", data,
                   text(run, "arch"), number(run, "seed"), number(run, "epochs"), options);
    if (!json_equal(json_object_get(result, "updates"), json_object_get(run, "updates")))
        fail_test("other updates than expected from %s with %s", text(run, "arch"), options);
    if (json_object_get(run, "samples"))
        assert_near(number(result, "samples"), number(run, "samples"), 0);
}

static void check_first_similarities(const json_t *run, const char *options) {
    const json_t *expected = json_object_get(run, "first_similarities");
    const char *line = shell_ok(HDLAB " predict model first --scores %s", options);
    line = strchr(line, '\n');
    assert_non_null(line);
    char *rest = strchr(line, '\t');
    assert_non_null(rest);
    for (size_t c = 0; c < json_array_size(expected); c++)
        assert_near(strtod(rest, &rest), json_real_value(json_array_get(expected, c)), TOLERANCE);
    assert_string_equal(rest, "\n");
}

static void check_clintox(const json_t *run, const char *options) {
    const char *data = "clintox.csv --text-column smiles --label-column CT_TOX";
    train(run, data, options);
    json_t *valid = shell_json(HDLAB " eval model %s --split valid --json %s", data, options);
    assert_near(number(valid, "roc_auc"), number(run, "valid_roc_auc"), TOLERANCE);
    json_t *test = shell_json(HDLAB " eval model %s --json %s", data, options);
    assert_near(number(test, "roc_auc"), number(run, "test_roc_auc"), TOLERANCE);
}

static void check_languages(const json_t *run, const char *options) {
    train(run, "train", options);
    json_t *test = shell_json(HDLAB " eval model test --json %s", options);
    assert_near(number(test, "samples"), 420, 0);
    assert_near(number(test, "accuracy"), number(run, "test_correct") / 420, TOLERANCE);
}

/* A line of options for each pair of tier and thread count. The scalar tier is slow and shares its
 * threading with the others, so by default it gets one count. */
static const char *list_settings(void) {
    json_t *usable = json_object_get(shell_json(HDLAB " info --json"), "isas");
    char tiers[128] = "";
    for (size_t i = 0; i < json_array_size(usable); i++) {
        size_t used = strlen(tiers);
        snprintf(tiers + used, sizeof tiers - used, " %s",
                 json_string_value(json_array_get(usable, i)));
    }
    return shell_ok("for tier in ${HDLAB_TEST_TIERS:-%s}; do\n"
                    "  counts='1 2 5'; if [ $tier = scalar ]; then counts=2; fi\n"
                    "  for threads in ${HDLAB_TEST_THREADS:-$counts}; do\n"
                    "    echo --isa $tier --threads $threads\n"
                    "done; done",
                    tiers);
}

static void check_runs(const char *data, void (*check)(const json_t *, const char *)) {
    const char *settings = list_settings();
    assert_contains(settings, "--isa");
    json_t *runs = shell_json("cat \"$ROOT/tests/cli/expected_runs.json\"");
    size_t checked = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (strcmp(text(run, "data"), data) != 0)
            continue;
        for (const char *line = settings; *line; line += strcspn(line, "\n") + 1) {
            char options[64];
            snprintf(options, sizeof options, "%.*s", (int)strcspn(line, "\n"), line);
            check(run, options);
            check_first_similarities(run, options);
            shell_ok("%s model first-model", line == settings ? "cp" : "cmp");
        }
        checked++;
    }
    assert_int_equal(checked, 9);
}

static void clintox_gives_the_expected_values(void **state) {
    (void)state;
    shell_ok("cp '%s/clintox.csv' . && sed -n 's/,[^,]*,test.*//p' clintox.csv | sed -n 1p >first",
             dataset_or_skip("clintox"));
    check_runs("clintox", check_clintox);
}

static void languages_give_the_expected_values(void **state) {
    (void)state;
    shell_ok("mkdir train test && for file in '%s'/train/*.txt; do name=${file##*/}\n"
             "  head -n 100 \"$file\" >train/$name\n"
             "  head -n 20 \"${file%%/train/*}/test/$name\" >test/$name\n"
             "done && set -- test/*.txt && head -n 1 $1 >first",
             dataset_or_skip("languages"));
    check_runs("languages", check_languages);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clintox_gives_the_expected_values),
        cmocka_unit_test(languages_give_the_expected_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
