#include "cross/emulation.h"
#include "support/testing.h"

#include <string.h>

static const char *chosen_tier(const char *hdlab) {
    return json_string_value(json_object_get(shell_json("%s info --json", hdlab), "isa"));
}

static bool cpuinfo_lists(const char *features) {
    return shell("grep -E '^(flags|Features)' /proc/cpuinfo | head -n 1 >features\n"
                 "for feature in %s; do grep -qw $feature features || exit 1; done",
                 features)
               .status == 0;
}

/* A silent fall back to slower code would pass every test of results. */
static void the_best_tier_that_linux_reports_is_chosen(void **state) {
    (void)state;
    skip_unless("test -r /proc/cpuinfo");
    static const struct {
        const char *name, *features;
    } tiers[] = {
        {"avx512", "avx512f avx512bw avx512vl avx512dq avx512_vpopcntdq avx512_vnni"},
        {"avx512bw", "avx512f avx512bw avx512vl avx512dq"},
        {"avx2", "avx2 popcnt"},
        {"neondot", "asimd asimddp"},
        {"neon", "asimd"},
        {"scalar", ""},
    };
    size_t best = 0;
    while (!cpuinfo_lists(tiers[best].features))
        best++;
    assert_string_equal(chosen_tier("hdlab"), tiers[best].name);
}

static void the_best_usable_tier_is_chosen(void **state) {
    const struct cpu *cpu = *state;
    assert_string_equal(chosen_tier(emulated(cpu, "hdlab")), cpu->tier);
}

static void a_missing_feature_is_named(void **state) {
    const struct cpu *cpu = *state;
    struct outcome outcome = shell("%s info --isa %s", emulated(cpu, "hdlab"), cpu->refused_tier);
    assert_int_equal(outcome.status, 2);
    const char *needs = strstr(outcome.err, "needs ");
    assert_non_null(needs);
    assert_memory_equal(needs + strlen("needs "), cpu->missing_feature,
                        strlen(cpu->missing_feature));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_tier_that_linux_reports_is_chosen),
        test_on(the_best_usable_tier_is_chosen, x86_without_avx),
        test_on(the_best_usable_tier_is_chosen, x86_with_avx2),
        test_on(the_best_usable_tier_is_chosen, x86_with_xsave_off),
        test_on(the_best_usable_tier_is_chosen, arm_without_dotprod),
        test_on(the_best_usable_tier_is_chosen, arm_with_dotprod),
        test_on(a_missing_feature_is_named, x86_without_avx),
        test_on(a_missing_feature_is_named, x86_with_avx2),
        test_on(a_missing_feature_is_named, x86_with_xsave_off),
        test_on(a_missing_feature_is_named, arm_without_dotprod),
        test_on(a_missing_feature_is_named, arm_with_dotprod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
