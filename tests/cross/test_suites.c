/* Other test programs over again, on emulated CPUs. */
#include "cross/emulation.h"
#include "support/testing.h"

static void the_kernels_match_the_reference(void **state) {
    const struct cpu *cpu = *state;
    const char *program = emulated(cpu, "tests/kernels/test_kernels");
    assert_contains(shell_ok("cd \"$ROOT\" && %s 2>&1", program), cpu->tier);
}

static void training_gives_the_expected_values(void **state) {
    const struct cpu *cpu = *state;
    dataset_or_skip("clintox");
    dataset_or_skip("languages");
    const char *log = shell_ok("cd \"$ROOT\" && HDLAB_UNDER_TEST=%s HDLAB_TEST_TIERS=%s "
                               "HDLAB_TEST_THREADS=2 \"$HDLAB_BUILD/tests/cli/test_expected\"",
                               emulated(cpu, "hdlab"), cpu->tier);
    assert_contains(log, "OK ] clintox");
    assert_contains(log, "OK ] languages");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_on(the_kernels_match_the_reference, x86_with_avx2),
        test_on(the_kernels_match_the_reference, arm_without_dotprod),
        test_on(the_kernels_match_the_reference, arm_with_dotprod),
        test_on(training_gives_the_expected_values, arm_without_dotprod),
        test_on(training_gives_the_expected_values, arm_with_dotprod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
