/* Allocation that checks its arithmetic and reports failure. */
#ifndef HDLAB_BASE_MEMORY_H
#define HDLAB_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/* Returns `count` zeroed elements, to be released with free(). A count of 0 is no failure. */
void *allocate(size_t count, size_t size, struct error *error);

/* Makes room for `needed` elements in the array that `array` points to (pass &pointer), growing
 * geometrically. New elements are not initialised. On failure the array is unchanged. */
bool grow(void *array, size_t *capacity, size_t needed, size_t size, struct error *error);

/* Returns a new string, to be released with free(). */
char *format_string(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Memory for vectors: aligned to a cache line, on huge pages when large, and kept between uses,
 * because the first touch of a page costs more than the work done on it. Start from {0}. */
struct buffer {
    void *data;
    size_t capacity;
};

/* Returns room for `count` elements. What the buffer held before is unspecified afterwards. */
void *buffer_reserve(struct buffer *buffer, size_t count, size_t size, struct error *error);
void buffer_free(struct buffer *buffer);

#endif
