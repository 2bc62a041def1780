/* The reference against examples worked by hand, and every tier that this CPU runs against it. */
#include "support/testing.h"

#include "kernels/tier_checks.h"

static void the_reference_follows_the_truth_tables(void **state) {
    (void)state;
    const int8_t a[] = {1, 1, -1, -1}, b[] = {1, -1, 1, -1};
    int8_t out[4];
    scalar_kernels.mult_i8(out, a, b, 4);
    assert_memory_equal(out, ((int8_t[]){1, -1, -1, 1}), 4);
    scalar_kernels.xor_i8(out, a, b, 4, -1);
    assert_memory_equal(out, ((int8_t[]){-1, 1, 1, -1}), 4);
    scalar_kernels.and_i8(out, a, b, 4, 0);
    assert_memory_equal(out, ((int8_t[]){1, 0, 0, 0}), 4);
    scalar_kernels.or_i8(out, a, b, 4, -1);
    assert_memory_equal(out, ((int8_t[]){1, 1, 1, -1}), 4);
    uint64_t product;
    scalar_kernels.mult_bits(&product, &(uint64_t){0x3}, &(uint64_t){0x5}, 4);
    assert_int_equal(product, 0x9);
}

static void the_reference_rotates_modulo_the_dimension(void **state) {
    (void)state;
    uint64_t out[2];
    scalar_kernels.rotate_bits(out, (uint64_t[]){1, 1 << 5}, 70, 72);
    assert_int_equal(out[0], 1 << 2 | 1 << 1);
    assert_int_equal(out[1], 0);
}

static void a_tie_is_no_majority(void **state) {
    (void)state;
    const uint64_t votes[] = {0x7, 0x7, 0x3, 0x1};
    uint64_t out;
    scalar_kernels.majority(&out, (const uint64_t *[]){votes, votes + 1, votes + 2, votes + 3}, 4,
                            4);
    assert_int_equal(out, 0x3);
}

int main(void) {
    struct CMUnitTest tests[16] = {
        cmocka_unit_test(the_reference_follows_the_truth_tables),
        cmocka_unit_test(the_reference_rotates_modulo_the_dimension),
        cmocka_unit_test(a_tie_is_no_majority),
    };
    size_t count = 3;
    for (const struct tier *tier = kernel_tiers + 1; tier->name; tier++) {
        if (!tier_missing_feature(tier))
            tests[count++] = (struct CMUnitTest){.name = tier->name,
                                                 .test_func = check_tier,
                                                 .initial_state = (void *)tier->kernels};
    }
    return _cmocka_run_group_tests("kernels", tests, count, NULL, NULL);
}
