/* Holds `hdlab graph gram` to the values in expected.tsv. They come from the author's Java program,
 * and for ncwwl at a beta above 0, where that program departs from Algorithm 1, from NumPy. */
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SET, FIRST, KERNEL, LENGTH, ALPHA, BETA, FIGURES, TOLERANCE = FIGURES + 6, COLUMNS };

/* Prints the sum, the trace and four entries of a matrix in LIBSVM's format. */
#define SUMMARISE                                                                                  \
    "awk '{ for (i = 3; i <= NF; i++) { split($i, f, \":\"); k[NR - 1, i - 3] = f[2];"             \
    "sum += f[2] } trace += k[NR - 1, NR - 1] } END { printf \"%%.17g %%.17g %%s %%s %%s %%s\","   \
    "sum, trace, k[0, 0], k[0, 1], k[5, 17], k[42, 59] }'"

static void check_row(char *const *row) {
    char *figures = (char *)shell_ok(
        "hdlab graph gram '%s' -q --first %s --kernel %s --length %s --alpha %s --beta %s >gram "
        "&& " SUMMARISE " gram",
        dataset_or_skip(row[SET]), row[FIRST], row[KERNEL], row[LENGTH],
        *row[ALPHA] ? row[ALPHA] : "1", *row[BETA] ? row[BETA] : "0");
    for (size_t column = FIGURES; column < TOLERANCE; column++) {
        double expected = strtod(row[column], NULL);
        assert_true(*figures);
        assert_near(strtod(figures, &figures), expected,
                    fabs(expected) * strtod(row[TOLERANCE], NULL));
    }
}

static void every_row_is_matched(void **state) {
    (void)state;
    char *rest = (char *)shell_ok("sed 1d \"$ROOT/tests/graph/expected.tsv\"");
    size_t rows = 0;
    for (char *line; (line = strsep(&rest, "\n")) && *line; rows++) {
        char *row[COLUMNS];
        for (size_t column = 0; column < COLUMNS; column++)
            assert_non_null(row[column] = strsep(&line, "\t"));
        check_row(row);
    }
    assert_int_equal(rows, 48);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_matched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
