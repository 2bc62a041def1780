#include "support/testing.h"

#include "base/decimal.h"
#include "base/random.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void check(double value) {
    char actual[DECIMAL_ROOM + 1], expected[DECIMAL_ROOM];
    *decimal_write(actual, value) = '\0';
    snprintf(expected, sizeof expected, "%.17g", value);
    assert_string_equal(actual, expected);
}

static void edges_match_printf(void **state) {
    (void)state;
    const double edges[] = {0, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5, 1, DBL_MIN, DBL_MAX};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        check(nextafter(edges[i], 0));
        check(edges[i]);
        check(-edges[i]);
        check(nextafter(edges[i], INFINITY));
    }
}

/* Short binary fractions end in a 5, so some of them are exact ties. */
static void ties_and_random_values_match_printf(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (int i = 0; i < 100000; i++) {
        check(ldexp(random_unit(&random) - 0.5, 1 - i % 16));
        check(ldexp(random_below(&random, 1U << (10 + i % 9)), -18 - i % 4));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_match_printf),
        cmocka_unit_test(ties_and_random_values_match_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
