/* Bundling and thresholding. */
#include "kernels/counter.h"

/* Where a count of `height` planes is greater than `bound`, from the lowest bit up. */
INLINE vec exceeds(const vec *planes, size_t height, size_t bound) {
    vec greater = zeros();
    for (size_t i = 0; i < height; i++)
        greater = bound >> i & 1 ? bit_and(planes[i], greater) : bit_or(planes[i], greater);
    return greater;
}

INLINE vec majority_of_few(struct source rows, size_t count) {
    vec planes[8];
    count_vectors(planes, rows, count, 1);
    return exceeds(planes, 8, count / 2);
}

enum { MAJORITY_GROUP = 16, MAJORITY_STRIP = 2048, MAX_HEIGHT = 32 };

/* Adds a group of rows to one vector's counts. Only the planes below `height` can change. */
INLINE void count_group(vec *counts, size_t height, struct source group) {
    vec low[] = {counts[0], counts[1], counts[2], counts[3]};
    vec carry = count_16(low, group, 0);
    memcpy(counts, low, sizeof low);
    ripple(counts, 4, height, carry);
}

/* A few rows at a time go along a strip of whole vectors, so that the hardware can prefetch each.
 */
INLINE void majority_of_strip(char *out, const uint64_t *const *rows, size_t count, size_t start,
                              size_t end, size_t height) {
    vec all[MAJORITY_STRIP / VEC_BYTES * MAX_HEIGHT], *counts;
    struct source part = {.rows = rows, .bytes = VEC_BYTES};
    for (part.at = start, counts = all; part.at < end; part.at += VEC_BYTES, counts += height) {
        vec planes[8];
        count_vectors(planes, part, count % MAJORITY_GROUP, 1);
        UNROLLED
        for (size_t i = 0; i < height; i++)
            counts[i] = i < 4 ? planes[i] : zeros();
    }
    for (part.rows += count % MAJORITY_GROUP; part.rows < rows + count;
         part.rows += MAJORITY_GROUP) {
        for (part.at = start, counts = all; part.at < end; part.at += VEC_BYTES, counts += height)
            count_group(counts, height, part);
    }
    for (part.at = start, counts = all; part.at < end; part.at += VEC_BYTES, counts += height)
        store(out + part.at, exceeds(counts, height, count / 2));
}

static void majority_of_many(uint64_t *out, const uint64_t *const *rows, size_t count, size_t start,
                             size_t end) {
    size_t height = 64 - (size_t)__builtin_clzll(count);
    assert(height <= MAX_HEIGHT);
    if (height <= 7)
        majority_of_strip((char *)out, rows, count, start, end, 7);
    else
        majority_of_strip((char *)out, rows, count, start, end, height);
}

/* Rows shorter than a vector. */
static void majority_of_short(uint64_t *out, const uint64_t *const *rows, size_t count,
                              size_t bytes) {
    vec counts[MAX_HEIGHT];
    size_t height = 64 - (size_t)__builtin_clzll(count | 1), first = count % MAJORITY_GROUP;
    memset(counts, 0, height * sizeof(vec));
    count_vectors(counts, (struct source){.rows = rows, .bytes = bytes}, first, 1);
    for (; first < count; first += MAJORITY_GROUP)
        count_group(counts, height, (struct source){.rows = rows + first, .bytes = bytes});
    store_partial(out, exceeds(counts, height, count / 2), bytes);
}

static void majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim) {
    enum { FEW = 31 }; /* rows that the hardware can prefetch all at once */
    size_t bytes = bit_words(dim) * 8;
    if (bytes < VEC_BYTES) {
        majority_of_short(out, rows, count, bytes);
        return;
    }
    for (size_t at = 0, end; at < bytes; at = end) {
        /* A last vector that overlaps the one before is quicker than partial loads of every row. */
        at = least(at, bytes - VEC_BYTES);
        end = at +
              least(count > FEW ? MAJORITY_STRIP : VEC_BYTES, (bytes - at) / VEC_BYTES * VEC_BYTES);
        if (count > FEW)
            majority_of_many(out, rows, count, at, end);
        else
            store((char *)out + at,
                  majority_of_few((struct source){.rows = rows, .at = at, .bytes = VEC_BYTES},
                                  count));
    }
}

/* Adds up `count` rows over `vectors` half-vectors of elements, or over fewer, `elements`. */
INLINE void bundle_strip(int32_t *sums, const int8_t *const *rows, size_t count, size_t at,
                         size_t vectors, size_t elements) {
    enum { HALF = VEC_BYTES / 2, MOST = 8 };
    vec words[MOST];
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        words[v] = zeros();
    for (size_t i = 0; i < count; i++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            words[v] = add16(words[v], load_some_widened(rows[i] + at + v * HALF, elements));
    }
    int16_t parts[MOST * HALF];
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        store(parts + v * HALF, words[v]);
    for (size_t d = 0; d < least(elements, vectors * HALF); d++)
        sums[at + d] = (int32_t)((uint32_t)sums[at + d] + (uint32_t)parts[d]);
}

static void bundle_i8(int32_t *sums, const int8_t *const *rows, size_t count, size_t dim) {
    /* 16 bits would hold 255 rows, but the hardware prefetches only so many streams. */
    enum { ROWS = 16, HALF = VEC_BYTES / 2, STRIP = 8 * HALF };
    for (size_t first = 0; first < count; first += ROWS) {
        size_t at = 0, size = least(ROWS, count - first);
        for (; at + STRIP <= dim; at += STRIP)
            bundle_strip(sums, rows + first, size, at, 8, STRIP);
        for (; at + HALF <= dim; at += HALF)
            bundle_strip(sums, rows + first, size, at, 1, HALF);
        if (at < dim)
            bundle_strip(sums, rows + first, size, at, 1, dim - at);
    }
}

/* One word of bits from `count` elements of `size` bytes; those past `count` are compared as 0. */
INLINE uint64_t threshold_word(const char *in, size_t count, size_t size, vec midpoint) {
    uint64_t word = 0;
    UNROLLED
    for (size_t v = 0; v < 64 * size / VEC_BYTES; v++) {
        vec elements = load_nth(in, v, count * size);
        word |= (size == 1 ? greater8(elements, midpoint) : greater32(elements, midpoint))
                << v * VEC_BYTES / size;
    }
    return word;
}

INLINE void threshold(uint64_t *out, const char *in, size_t dim, size_t size, vec midpoint) {
    size_t whole = dim / 64;
    for (size_t w = 0; w < whole; w++)
        out[w] = threshold_word(in + w * 64 * size, 64, size, midpoint);
    if (dim % 64)
        out[whole] = threshold_word(in + whole * 64 * size, dim % 64, size, midpoint);
    clear_unused_bits(out, dim);
}

static void threshold_i8(uint64_t *out, const int8_t *in, size_t dim, int8_t midpoint) {
    threshold(out, (const char *)in, dim, sizeof *in, splat8(midpoint));
}

static void threshold_i32(uint64_t *out, const int32_t *in, size_t dim, int32_t midpoint) {
    threshold(out, (const char *)in, dim, sizeof *in, splat32(midpoint));
}

INLINE void unpack_word(int8_t *out, uint64_t word, size_t count, int8_t zero) {
    UNROLLED
    for (size_t v = 0; v < 64 / VEC_BYTES; v++)
        store_nth(out, pick_by_bits(word >> v * VEC_BYTES, splat8(1), splat8(zero)), v, count);
}

static void unpack_bits(int8_t *out, const uint64_t *in, size_t dim, int8_t zero) {
    size_t whole = dim / 64;
    for (size_t w = 0; w < whole; w++)
        unpack_word(out + w * 64, in[w], 64, zero);
    if (dim % 64)
        unpack_word(out + whole * 64, in[whole], dim % 64, zero);
}
