/* The check that comes before each timing. */
#include "support/testing.h"

#include "bench/operands.h"
#include "bench/variants.h"

static bool agrees(const struct kernel_case *test, const struct kernels *kernels, size_t dim) {
    struct operands scratch[2] = {0};
    struct error error;
    bool same;
    assert_ok(operands_verify(scratch, test, kernels, dim, &same, &error), error);
    operands_free(&scratch[0]);
    operands_free(&scratch[1]);
    return same;
}

static void every_variant_of_every_kernel_agrees_with_the_reference(void **state) {
    (void)state;
    struct variant variants[MAX_VARIANTS];
    size_t count = variants_list(kernels_best(), variants);
    assert_true(count >= 2);
    for (const struct variant *variant = variants; variant < variants + count; variant++) {
        for (const struct kernel_entry *kernel = kernel_entries; kernel->name; kernel++) {
            if (variant_has(variant, kernel) && !agrees(kernel->test, variant->kernels, 1000))
                fail_test("%s differs on %s", kernel->name, variant->kernels->name);
        }
    }
}

static uint64_t short_hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    return scalar_kernels.hamming(a, b, dim - 64);
}

static void a_wrong_output_or_value_is_noticed(void **state) {
    (void)state;
    struct kernels wrong = scalar_kernels;
    wrong.xor_bits = scalar_kernels.or_bits;
    wrong.hamming = short_hamming;
    assert_false(agrees(&xor_bits_case, &wrong, 1000));
    assert_false(agrees(&hamming_case, &wrong, 1000));
    assert_true(agrees(&and_bits_case, &wrong, 1000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_of_every_kernel_agrees_with_the_reference),
        cmocka_unit_test(a_wrong_output_or_value_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
