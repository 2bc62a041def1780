/* The parts of the method, against values from an independent implementation. */
#include "support/testing.h"

#include "base/random.h"
#include "hdc/item_memory.h"

#include <string.h>

static void a_base_vector_has_the_expected_bits(void **state) {
    (void)state;
    const char *expected =
        "101001101000110000001100110111110110011100100111000001000111100111101001101";
    struct arch arch = arch_default;
    int8_t bits[75];
    arch.dim = sizeof bits;
    base_vector(bits, &arch, 1, 'a');
    for (size_t d = 0; d < sizeof bits; d++)
        assert_int_equal(bits[d], expected[d] - '0');
}

static void a_base_vector_has_exactly_its_share_of_ones(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (uint32_t round = 0; round < 200; round++) {
        struct arch arch = {.dim = 1 + random_below(&random, 500),
                            .sparsity = 1 + random_below(&random, 99)};
        int8_t bits[500];
        uint32_t ones = 0;
        base_vector(bits, &arch, random_next(&random), round);
        for (size_t d = 0; d < arch.dim; d++)
            ones += bits[d] != 0;
        assert_int_equal(ones, (arch.dim * arch.sparsity + 50) / 100);
    }
}

static void the_training_order_is_the_expected_one(void **state) {
    (void)state;
    uint32_t order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const uint32_t expected[] = {7, 4, 5, 1, 9, 8, 0, 3, 2, 6};
    struct random random = random_stream(1, STREAM_TRAINING_ORDER);
    random_shuffle(&random, order, COUNT_OF(order));
    assert_memory_equal(order, expected, sizeof order);
}

static void any_architecture_survives_being_written(void **state) {
    (void)state;
    struct random random = random_stream(2, 0);
    for (int round = 0; round < 200; round++) {
        struct arch arch, again;
        struct error error;
        for (const struct arch_key *key = arch_keys; key < arch_keys + ARCH_KEYS; key++)
            arch_set(&arch, key, key->min + random_below(&random, key->max - key->min + 1));
        assert_ok(arch_parse(arch_format(&arch).text, &again, &error), error);
        assert_memory_equal(&arch, &again, sizeof arch);
    }
}

static void a_bad_architecture_is_refused_with_what_is_valid(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"dims=5", "sparsity"}, {"op=plus", "xor"},  {"dim=0", "1048576"},    {"gram=17", "16"},
        {"sparsity=100", "99"}, {"molhd", "molehd"}, {"base=int8", "bipolar"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct arch arch;
        struct error error;
        assert_false(arch_parse(cases[i][0], &arch, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_base_vector_has_the_expected_bits),
        cmocka_unit_test(a_base_vector_has_exactly_its_share_of_ones),
        cmocka_unit_test(the_training_order_is_the_expected_one),
        cmocka_unit_test(any_architecture_survives_being_written),
        cmocka_unit_test(a_bad_architecture_is_refused_with_what_is_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
