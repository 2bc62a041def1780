/* tests/run.sh, on scripts that behave as cmocka programs do. */
#include "support/testing.h"

#define STARTS "echo '[ RUN      ] a'\n"
#define PASSES STARTS "echo '[       OK ] a'\n"
/* cmocka names skipped and failed tests a second time, in its summary. */
#define SKIPS STARTS "echo '[  SKIPPED ] a'; echo '[  SKIPPED ] a'\n"
#define FAILS STARTS "echo 'the cause'; echo '[  FAILED  ] a'; echo '[  FAILED  ] a'; exit 1\n"

/* Runs a program that passes twice, beside the given one. */
static const char *check(const char *environment, const char *body, int status, const char *line) {
    scratch_write("good", "#!/bin/sh\n" PASSES PASSES);
    scratch_write("body", body);
    struct outcome outcome =
        shell("{ echo '#!/bin/sh'; cat body; } >other && chmod +x good other\n"
              "HDLAB_NO_SKIP= %s \"$ROOT/tests/run.sh\" 2 ./good ./other >report",
              environment);
    assert_int_equal(outcome.status, status);
    assert_string_equal(shell_ok("tail -n 1 report"), line);
    return shell_ok("cat report");
}

static void results_are_added_up(void **state) {
    (void)state;
    check("", PASSES SKIPS, 0, "3 passed, 0 failed, 1 skipped\n");
    assert_contains(check("", PASSES FAILS, 1, "3 passed, 1 failed, 0 skipped\n"), "the cause");
}

static void ending_badly_is_a_failure(void **state) {
    (void)state;
    check("", PASSES STARTS "kill -KILL $$", 1, "3 passed, 1 failed, 0 skipped\n");
    check("", PASSES STARTS "exit 0", 1, "3 passed, 1 failed, 0 skipped\n");
    check("", PASSES "exit 99", 1, "3 passed, 1 failed, 0 skipped\n");
    check("", "exit 0", 1, "2 passed, 1 failed, 0 skipped\n");
}

static void a_sanitizer_report_from_any_process_is_a_failure(void **state) {
    (void)state;
    check("", PASSES "echo 'SUMMARY: AddressSanitizer: leak' >other.sanitizer.1", 1,
          "3 passed, 1 failed, 0 skipped\n");
}

static void skipping_can_be_forbidden(void **state) {
    (void)state;
    check("HDLAB_NO_SKIP=1", SKIPS, 1, "2 passed, 0 failed, 1 skipped\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_added_up),
        cmocka_unit_test(ending_badly_is_a_failure),
        cmocka_unit_test(a_sanitizer_report_from_any_process_is_a_failure),
        cmocka_unit_test(skipping_can_be_forbidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
