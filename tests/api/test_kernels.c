/* The public kernels reach the right kernel with the right arguments, on the tier asked for. */
#include "support/testing.h"

#include "base/random.h"
#include "kernels/kernels.h"

#include <hdlab.h>
#include <string.h>

enum { DIM = 777, WORDS = HDLAB_WORDS(DIM), ROWS = 3 };

static uint64_t bits[ROWS][WORDS];
static int8_t bytes[ROWS][DIM];
static int16_t words[DIM];
static int32_t sums[DIM];

static void fill_inputs(void) {
    struct random random = random_stream(1, 0);
    for (size_t d = 0; d < DIM; d++) {
        words[d] = (int16_t)((int)random_below(&random, 60000) - 30000);
        sums[d] = words[d];
        for (size_t row = 0; row < ROWS; row++) {
            bits[row][d / 64] |= (random_next(&random) & 1) << d % 64;
            bytes[row][d] = (int8_t)random_next(&random);
        }
    }
}

#define CHECK(type, kernel, ...)                                                                   \
    do {                                                                                           \
        type actual[DIM] = {0}, expected[DIM] = {0};                                               \
        hdlab_##kernel(actual, __VA_ARGS__);                                                       \
        scalar_kernels.kernel(expected, __VA_ARGS__);                                              \
        assert_memory_equal(actual, expected, sizeof actual);                                      \
    } while (0)

static void check_packed(void) {
    const uint64_t *rows[] = {bits[0], bits[1], bits[2]};
    CHECK(uint64_t, xor_bits, bits[0], bits[1], DIM);
    CHECK(uint64_t, and_bits, bits[0], bits[1], DIM);
    CHECK(uint64_t, or_bits, bits[0], bits[1], DIM);
    CHECK(uint64_t, mult_bits, bits[0], bits[1], DIM);
    CHECK(uint64_t, rotate_bits, bits[0], DIM, 1000);
    CHECK(uint64_t, majority, rows, ROWS, DIM);
    CHECK(int8_t, unpack_bits, bits[0], DIM, -1);
    CHECK(int64_t, hamming_many, rows, 2, rows, ROWS, DIM);
    assert_int_equal(hdlab_hamming(bits[0], bits[1], DIM),
                     scalar_kernels.hamming(bits[0], bits[1], DIM));
}

static void check_integers(void) {
    const int8_t *rows[] = {bytes[0], bytes[1], bytes[2]};
    const int16_t *word_rows[] = {words};
    CHECK(int8_t, xor_i8, bytes[0], bytes[1], DIM, -1);
    CHECK(int8_t, and_i8, bytes[0], bytes[1], DIM, 0);
    CHECK(int8_t, or_i8, bytes[0], bytes[1], DIM, -1);
    CHECK(int8_t, mult_i8, bytes[0], bytes[1], DIM);
    CHECK(int8_t, rotate_i8, bytes[0], DIM, 5);
    CHECK(int32_t, bundle_i8, rows, ROWS, DIM);
    CHECK(uint64_t, threshold_i8, bytes[0], DIM, 7);
    CHECK(uint64_t, threshold_i32, sums, DIM, -7);
    CHECK(int64_t, dot_i8_many, rows, 2, rows, ROWS, DIM);
    CHECK(int64_t, dot_i16_many, rows, ROWS, word_rows, 1, DIM);
    CHECK(int16_t, update_i16, bytes[0], DIM, 2, -3);
    assert_int_equal(hdlab_dot_i8(bytes[0], bytes[1], DIM),
                     scalar_kernels.dot_i8(bytes[0], bytes[1], DIM));
}

static void the_best_tier_is_in_use_from_the_start(void **state) {
    (void)state;
    size_t count = 0;
    while (hdlab_usable_isa(count))
        count++;
    assert_string_equal(hdlab_usable_isa(0), "scalar");
    assert_string_equal(hdlab_isa(), hdlab_usable_isa(count - 1));
}

static void every_tier_gives_the_reference_results(void **state) {
    (void)state;
    hdlab_error error;
    fill_inputs();
    for (size_t i = 0; hdlab_usable_isa(i); i++) {
        assert_ok(hdlab_set_isa(hdlab_usable_isa(i), &error), error);
        assert_string_equal(hdlab_isa(), hdlab_usable_isa(i));
        check_packed();
        check_integers();
    }
}

static void a_tier_that_cannot_run_is_refused(void **state) {
    (void)state;
    hdlab_error error;
    assert_true(hdlab_set_isa("scalar", NULL));
    assert_false(hdlab_set_isa("mmx", NULL));
    assert_false(hdlab_set_isa(strstr(kernels_best()->name, "neon") ? "avx2" : "neon", &error));
    assert_contains(error.message, "lacks");
    assert_string_equal(hdlab_isa(), "scalar");
    assert_true(hdlab_set_isa(NULL, NULL));
    assert_string_equal(hdlab_isa(), kernels_best()->name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_tier_is_in_use_from_the_start),
        cmocka_unit_test(every_tier_gives_the_reference_results),
        cmocka_unit_test(a_tier_that_cannot_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
