#include "graph/precomputed.h"

#include "base/decimal.h"

#include <inttypes.h>
#include <stdlib.h>

/* A space, 10 digits and a colon come before a number. */
enum { FIELD_BYTES = 12 + DECIMAL_ROOM, ROWS_AT_ONCE = 64 };

static char *put_whole(char *at, uint64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    while (first < sizeof digits)
        *at++ = digits[first++];
    return at;
}

/* The counting kernels give whole numbers, which are quicker to write. */
static char *put_entry(char *at, double value) {
    if (value < 1e17 && value == (double)(uint64_t)value)
        return put_whole(at, (uint64_t)value);
    return decimal_write(at, value);
}

static size_t put_row(char *line, const struct gram *gram, const struct graphs *graphs, size_t g) {
    char *at = line + snprintf(line, FIELD_BYTES, "%" PRId64 " 0:%zu",
                               graphs->class_values[graphs->classes[g]], g + 1);
    for (size_t h = 0; h < gram->size; h++) {
        *at++ = ' ';
        at = put_whole(at, h + 1);
        *at++ = ':';
        at = put_entry(at, gram_at(gram, g, h));
    }
    *at++ = '\n';
    return (size_t)(at - line);
}

bool precomputed_write(FILE *stream, const struct gram *gram, const struct graphs *graphs,
                       const struct compute *compute, struct error *error) {
    size_t room = (gram->size + 2) * FIELD_BYTES, sizes[ROWS_AT_ONCE];
    char *lines = allocate(ROWS_AT_ONCE, room, error);
    if (!lines)
        return false;
    for (size_t first = 0; first < gram->size && !ferror(stream); first += ROWS_AT_ONCE) {
        size_t count = min_size(ROWS_AT_ONCE, gram->size - first);
#pragma omp parallel for num_threads(compute->threads)
        for (size_t i = 0; i < count; i++)
            sizes[i] = put_row(lines + i * room, gram, graphs, first + i);
        for (size_t i = 0; i < count; i++)
            fwrite(lines + i * room, 1, sizes[i], stream);
    }
    free(lines);
    return true;
}
