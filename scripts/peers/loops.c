/* Loops in C around functions that have no batch form, so that Python's overhead does not count. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t distance_function(const uint64_t *a, const uint64_t *b, size_t dim);
typedef void hdlab_majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim);
typedef void bhv_majority(const uint64_t *const *rows, size_t count, uint64_t *out);

void repeat_distance(distance_function *distance, uint64_t *out, const uint64_t *a,
                     const uint64_t *b, size_t times, size_t dim) {
    for (size_t i = 0; i < times; i++)
        out[i] = distance(a, b, dim);
}

void repeat_hdlab_majority(hdlab_majority *majority, uint64_t *out, const uint64_t *const *rows,
                           size_t count, size_t dim, size_t times) {
    while (times--)
        majority(out, rows, count, dim);
}

void repeat_bhv_majority(bhv_majority *majority, uint64_t *out, const uint64_t *const *rows,
                         size_t count, size_t times) {
    while (times--)
        majority(rows, count, out);
}
