/* Every tier's algorithms and primitives through SIMDe's portable code, whatever this CPU is. */
#include "support/testing.h"

#include "kernels/tier_checks.h"

extern const struct kernels portable_avx2_kernels, portable_avx512bw_kernels,
    portable_avx512_kernels, portable_neon_kernels, portable_neondot_kernels;

#define TIER_TEST(tier)                                                                            \
    { .name = #tier, .test_func = check_tier, .initial_state = (void *)&tier##_kernels }

int main(void) {
    const struct CMUnitTest tests[] = {
        TIER_TEST(portable_avx2), TIER_TEST(portable_avx512bw), TIER_TEST(portable_avx512),
        TIER_TEST(portable_neon), TIER_TEST(portable_neondot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
