/* Hamming distances. */

/* A step is two vectors of each row. No tier's counters overflow within this many steps. */
enum { HAMMING_STEP = 2 * VEC_BYTES, HAMMING_STEPS = 1024, HAMMING_TILE_B = 4 };

INLINE void hamming_step(struct distance distances[][HAMMING_TILE_B], const char *const *a,
                         size_t a_count, const char *const *b, size_t b_count, size_t at,
                         size_t bytes) {
    vec left[HAMMING_TILE_A][2];
    UNROLLED
    for (size_t i = 0; i < a_count; i++) {
        left[i][0] = load_nth(a[i] + at, 0, bytes);
        left[i][1] = load_nth(a[i] + at, 1, bytes);
    }
    UNROLLED
    for (size_t j = 0; j < b_count; j++) {
        vec first = load_nth(b[j] + at, 0, bytes), second = load_nth(b[j] + at, 1, bytes);
        UNROLLED
        for (size_t i = 0; i < a_count; i++)
            distances[i][j] = distance_step(distances[i][j], left[i][0], first, left[i][1], second);
    }
}

/* Adds the distances over bytes `from` .. `to` - 1 to out[i * a_stride + j * b_stride], or sets
 * them if `from` is 0. `b_count` is 1 or HAMMING_TILE_B. */
INLINE void hamming_tile(int64_t *out, size_t a_stride, size_t b_stride,
                         const uint64_t *const *a_rows, size_t a_count,
                         const uint64_t *const *b_rows, size_t b_count, size_t from, size_t to) {
    struct distance distances[HAMMING_TILE_A][HAMMING_TILE_B];
    const char *a[HAMMING_TILE_A], *b[HAMMING_TILE_B];
    UNROLLED
    for (size_t pair = 0; pair < a_count * b_count; pair++) {
        size_t i = pair / b_count, j = pair % b_count;
        a[i] = (const char *)a_rows[i];
        b[j] = (const char *)b_rows[j];
        memset(&distances[i][j], 0, sizeof distances[i][j]);
    }
    size_t at = from;
    for (; at + HAMMING_STEP <= to; at += HAMMING_STEP)
        hamming_step(distances, a, a_count, b, b_count, at, HAMMING_STEP);
    if (at < to)
        hamming_step(distances, a, a_count, b, b_count, at, to - at);
    UNROLLED
    for (size_t i = 0; i < a_count; i++) {
        int64_t totals[HAMMING_TILE_B];
        if (b_count == 1)
            totals[0] = total(distance_lanes(distances[i][0]));
        else
            total4(totals, distance_lanes(distances[i][0]), distance_lanes(distances[i][1]),
                   distance_lanes(distances[i][2]), distance_lanes(distances[i][3]));
        UNROLLED
        for (size_t j = 0; j < b_count; j++) {
            int64_t *result = out + i * a_stride + j * b_stride;
            *result = totals[j] + (from ? *result : 0);
        }
    }
}

enum { HAMMING_PART = HAMMING_STEPS * HAMMING_STEP };

static uint64_t hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    int64_t distance = 0;
    for (size_t from = 0, bytes = bit_words(dim) * 8; from < bytes; from += HAMMING_PART)
        hamming_tile(&distance, 0, 0, &a, 1, &b, 1, from, least(bytes, from + HAMMING_PART));
    return (uint64_t)distance;
}

INLINE void hamming_block(int64_t *out, const uint64_t *const *a, size_t a_count,
                          const uint64_t *const *b, size_t b_count, size_t from, size_t to) {
    enum { A = HAMMING_TILE_A, B = HAMMING_TILE_B };
    size_t j = 0;
    for (; j + B <= b_count; j += B) {
        size_t i = 0;
        for (; i + A <= a_count; i += A)
            hamming_tile(out + i * b_count + j, b_count, 1, a + i, A, b + j, B, from, to);
        for (; i < a_count; i++)
            hamming_tile(out + i * b_count + j, 0, 1, a + i, 1, b + j, B, from, to);
    }
    for (; j < b_count; j++) { /* The rows of `b` that are left over take the part of `a`. */
        size_t i = 0;
        for (; i + B <= a_count; i += B)
            hamming_tile(out + i * b_count + j, 0, b_count, b + j, 1, a + i, B, from, to);
        for (; i < a_count; i++)
            hamming_tile(out + i * b_count + j, 0, 0, a + i, 1, b + j, 1, from, to);
    }
}

static void hamming_many(int64_t *out, const uint64_t *const *a, size_t a_count,
                         const uint64_t *const *b, size_t b_count, size_t dim) {
    enum { BLOCK = 16 }; /* rows of `a`, which stay in the L1 cache while `b` goes by */
    size_t bytes = bit_words(dim) * 8;
    for (size_t i = 0; i < a_count; i += BLOCK) {
        size_t count = least(BLOCK, a_count - i);
        hamming_block(out + i * b_count, a + i, count, b, b_count, 0, least(bytes, HAMMING_PART));
        for (size_t from = HAMMING_PART; from < bytes; from += HAMMING_PART)
            hamming_block(out + i * b_count, a + i, count, b, b_count, from,
                          least(bytes, from + HAMMING_PART));
    }
}
