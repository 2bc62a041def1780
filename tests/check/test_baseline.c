/* The project's own baseline holds, and catches the faults of tests/check/faults. */
#include "support/testing.h"

#include <string.h>

#define CHECK_SAMPLE "check \"$ROOT/tests/baseline.json\" --filter ^sample/ --no-skip"

static void the_sample_cases_pass(void **state) {
    (void)state;
    assert_contains(shell_ok("hdlab " CHECK_SAMPLE), " 0 failed, 0 could not run, 0 skipped");
}

static void each_extended_key_has_a_case_that_it_decides(void **state) {
    (void)state;
    const char *const keys[] = {"lengths", "margin", "balance", "average"};
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        struct outcome outcome = shell(
            "sed 's/,%s=[0-9]*//; s|\"data\": \"|&$ROOT/tests/|; s|\"test\": \"|&$ROOT/tests/|' "
            "\"$ROOT/tests/baseline.json\" >without "
            "&& hdlab check without --filter ^sample/%s",
            keys[k], keys[k]);
        assert_contains(outcome.out, "predictions: ");
    }
}

/* Returns the report of a check that failed. */
static const char *caught(const char *fault) {
    struct outcome outcome =
        shell("\"$HDLAB_BUILD/planted/%s/hdlab\" " CHECK_SAMPLE " --isa scalar", fault);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "failed   sample/");
    return outcome.out;
}

static void a_fault_in_one_tier_is_found_and_cannot_be_recorded(void **state) {
    (void)state;
    if (json_array_size(json_object_get(shell_json("hdlab info --json"), "isas")) < 2)
        skip();
    scratch_write(
        "mine",
        "{\"format\": \"hdlab-baseline\", \"version\": 1, \"cases\": [{\"name\": \"a\", "
        "\"data\": \"$ROOT/datasets/sample/molecules.csv\", \"exact\": false, \"tolerance\": 1}]}");
    struct outcome outcome =
        shell("cp mine before && \"$HDLAB_BUILD/planted/one-tier/hdlab\" check mine --update");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "the figures differ from scalar's");
    shell_ok("cmp mine before");
}

static void a_rotation_off_by_one_fails_by_its_digest_alone(void **state) {
    (void)state;
    const char *report = caught("rotation");
    assert_contains(report, "model: ");
    assert_null(strstr(report, "accuracy: "));
}

static void a_shift_off_by_one_fails(void **state) {
    (void)state;
    assert_contains(caught("shift"), "accuracy: ");
}

static void a_wrong_tie_between_classes_fails(void **state) {
    (void)state;
    assert_contains(caught("class-tie"), "predictions: ");
}

static void a_wrong_tie_at_a_threshold_fails(void **state) {
    (void)state;
    assert_contains(caught("threshold-tie"), "model: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_cases_pass),
        cmocka_unit_test(each_extended_key_has_a_case_that_it_decides),
        cmocka_unit_test(a_fault_in_one_tier_is_found_and_cannot_be_recorded),
        cmocka_unit_test(a_rotation_off_by_one_fails_by_its_digest_alone),
        cmocka_unit_test(a_shift_off_by_one_fails),
        cmocka_unit_test(a_wrong_tie_between_classes_fails),
        cmocka_unit_test(a_wrong_tie_at_a_threshold_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
