/* Hamming distances. */
#include "kernels/counter.h"

/* No tier's counters overflow within this many bytes. */
enum { HAMMING_PART = 2048 * VEC_BYTES };

#ifdef HAS_POPCOUNT
/* A step is two vectors of each row. */
enum { HAMMING_STEP = 2 * VEC_BYTES, HAMMING_TILE_A = 2, HAMMING_TILE_B = 4 };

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

/* The distances over bytes `from` .. `to` - 1, in 64-bit lanes. */
INLINE void hamming_lanes(vec lanes[][HAMMING_TILE_B], const uint64_t *const *a_rows,
                          size_t a_count, const uint64_t *const *b_rows, size_t b_count,
                          size_t from, size_t to) {
    size_t step = HAMMING_STEP;
    struct distance distances[HAMMING_TILE_A][HAMMING_TILE_B];
    const char *a[HAMMING_TILE_A], *b[HAMMING_TILE_B];
    UNROLLED
    for (size_t pair = 0; pair < a_count * b_count; pair++) {
        size_t i = pair / b_count, j = pair % b_count;
        a[i] = (const char *)a_rows[i];
        b[j] = (const char *)b_rows[j];
        distances[i][j] = (struct distance){0};
    }
    for (; from + 2 * step <= to; from += 2 * step) {
        hamming_step(distances, a, a_count, b, b_count, from, step);
        hamming_step(distances, a, a_count, b, b_count, from + step, step);
    }
    if (from + step <= to) {
        hamming_step(distances, a, a_count, b, b_count, from, step);
        from += step;
    }
    if (from < to)
        hamming_step(distances, a, a_count, b, b_count, from, to - from);
    UNROLLED
    for (size_t pair = 0; pair < a_count * b_count; pair++)
        lanes[pair / b_count][pair % b_count] =
            distance_lanes(distances[pair / b_count][pair % b_count]);
}

INLINE int64_t hamming_pair(const uint64_t *a, const uint64_t *b, size_t from, size_t to) {
    vec lanes[1][HAMMING_TILE_B];
    hamming_lanes(lanes, &a, 1, &b, 1, from, to);
    return total(lanes[0][0]);
}

/* Writes the distances from each of `a` to HAMMING_TILE_B rows of `b`. */
INLINE void hamming_tile(int64_t totals[][HAMMING_TILE_B], const uint64_t *const *a, size_t a_count,
                         const uint64_t *const *b, size_t from, size_t to) {
    vec lanes[HAMMING_TILE_A][HAMMING_TILE_B];
    hamming_lanes(lanes, a, a_count, b, HAMMING_TILE_B, from, to);
    UNROLLED
    for (size_t i = 0; i < a_count; i++)
        total4(totals[i], lanes[i][0], lanes[i][1], lanes[i][2], lanes[i][3]);
}

#else
/* Counting bits by table costs more than an adder, so only every eighth vector is counted (Harley
 * and Seal). The adders leave no registers for a second pair, and the loads do not bind. */
enum { HAMMING_TILE_A = 1, HAMMING_TILE_B = 1 };

INLINE int64_t hamming_pair(const uint64_t *a, const uint64_t *b, size_t from, size_t to) {
    struct source differences = {.table = (const uint8_t *)a + from,
                                 .other = (const uint8_t *)b + from,
                                 .differences = true};
    size_t vectors = (to - from) / VEC_BYTES;
    vec planes[3], lanes = zeros();
    for (size_t i = count_odd_ones(planes, differences, vectors, 1); i < vectors; i += 8) {
        read_ahead(differences.table + i * VEC_BYTES, 8 * (size_t)VEC_BYTES);
        read_ahead(differences.other + i * VEC_BYTES, 8 * (size_t)VEC_BYTES);
        lanes = add64(lanes, count_bits(count_8(planes, differences, i)));
    }
    UNROLLED
    for (size_t plane = 3; plane-- > 0;)
        lanes = add64(add64(lanes, lanes), count_bits(planes[plane]));
    int64_t rest = 0;
    for (size_t word = (from + vectors * VEC_BYTES) / 8; word < to / 8; word++)
        rest += __builtin_popcountll(a[word] ^ b[word]);
    return total(lanes) + rest;
}

INLINE void hamming_tile(int64_t totals[][HAMMING_TILE_B], const uint64_t *const *a, size_t a_count,
                         const uint64_t *const *b, size_t from, size_t to) {
    (void)a_count;
    totals[0][0] = hamming_pair(*a, *b, from, to);
}
#endif

static uint64_t hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    size_t bytes = bit_words(dim) * 8;
    if (bytes <= HAMMING_PART)
        return (uint64_t)hamming_pair(a, b, 0, bytes);
    int64_t distance = 0;
    for (size_t from = 0; from < bytes; from += HAMMING_PART)
        distance += hamming_pair(a, b, from, least(bytes, from + HAMMING_PART));
    return (uint64_t)distance;
}

/* Adds a tile's distances to out[i * a_stride + j * b_stride], or sets them if `from` is 0. */
INLINE void hamming_tile_into(int64_t *out, size_t a_stride, size_t b_stride,
                              const uint64_t *const *a, size_t a_count, const uint64_t *const *b,
                              size_t from, size_t to) {
    int64_t totals[HAMMING_TILE_A][HAMMING_TILE_B];
    hamming_tile(totals, a, a_count, b, from, to);
    UNROLLED
    for (size_t pair = 0; pair < a_count * HAMMING_TILE_B; pair++) {
        size_t i = pair / HAMMING_TILE_B, j = pair % HAMMING_TILE_B;
        int64_t *result = out + i * a_stride + j * b_stride;
        *result = totals[i][j] + (from ? *result : 0);
    }
}

/* Meanwhile `later` further rows of `a` are brought into the cache. */
INLINE void hamming_block(int64_t *out, const uint64_t *const *a, size_t a_count, size_t later,
                          const uint64_t *const *b, size_t b_count, size_t from, size_t to) {
    enum { A = HAMMING_TILE_A, B = HAMMING_TILE_B };
    size_t j = 0, share = ((to - from) / (b_count / B + !(b_count / B)) / 64 + 1) * 64,
           ahead = from;
    for (; j + B <= b_count; j += B, ahead += share) {
        size_t i = 0;
        for (; i + A <= a_count; i += A) {
            for (size_t at = ahead; i + A <= later && at < least(to, ahead + share); at += 64) {
                UNROLLED
                for (size_t row = 0; row < A; row++)
                    __builtin_prefetch((const char *)a[a_count + i + row] + at, 0, 2);
            }
            hamming_tile_into(out + i * b_count + j, b_count, 1, a + i, A, b + j, from, to);
        }
        for (; i < a_count; i++)
            hamming_tile_into(out + i * b_count + j, 0, 1, a + i, 1, b + j, from, to);
    }
    for (; j < b_count; j++) { /* The rows of `b` that are left over take the part of `a`. */
        size_t i = 0;
        for (; i + B <= a_count; i += B)
            hamming_tile_into(out + i * b_count + j, 0, b_count, b + j, 1, a + i, from, to);
        for (; i < a_count; i++)
            out[i * b_count + j] =
                hamming_pair(a[i], b[j], from, to) + (from ? out[i * b_count + j] : 0);
    }
}

static void hamming_many(int64_t *out, const uint64_t *const *a, size_t a_count,
                         const uint64_t *const *b, size_t b_count, size_t dim) {
    enum { BLOCK = 8 }; /* rows of `a`, which stay in the L1 cache while `b` goes by */
    size_t bytes = bit_words(dim) * 8;
    for (size_t i = 0; i < a_count; i += BLOCK) {
        size_t count = least(BLOCK, a_count - i), later = a_count - i - count;
        hamming_block(out + i * b_count, a + i, count, later, b, b_count, 0,
                      least(bytes, HAMMING_PART));
        for (size_t from = HAMMING_PART; from < bytes; from += HAMMING_PART)
            hamming_block(out + i * b_count, a + i, count, 0, b, b_count, from,
                          least(bytes, from + HAMMING_PART));
    }
}
