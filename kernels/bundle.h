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

static void majority_of_many(uint64_t *out, const uint64_t *const *rows, size_t count,
                             size_t bytes) {
    /* A few rows at a time go along a strip, so that the hardware can prefetch each. */
    enum { ROWS = 64, STRIP = 1024, MAX_HEIGHT = 32 };
    size_t height = 64 - (size_t)__builtin_clzll(count);
    assert(height > 8 && height <= MAX_HEIGHT);
    for (size_t start = 0; start < bytes; start += STRIP) {
        size_t end = least(bytes, start + STRIP);
        vec totals[STRIP / VEC_BYTES][MAX_HEIGHT];
        for (size_t at = start; at < end; at += VEC_BYTES)
            memset(totals[(at - start) / VEC_BYTES], 0, height * sizeof(vec));
        for (size_t first = 0; first < count; first += ROWS) {
            for (size_t at = start; at < end; at += VEC_BYTES) {
                vec planes[8], carry = zeros(), *sums = totals[(at - start) / VEC_BYTES];
                struct source part = {.rows = rows + first, .at = at, .bytes = VEC_BYTES};
                if (end - at >= VEC_BYTES) {
                    count_vectors(planes, part, least(ROWS, count - first), 1);
                } else {
                    part.bytes = end - at;
                    count_vectors(planes, part, least(ROWS, count - first), 1);
                }
                UNROLLED
                for (size_t i = 0; i < 8; i++)
                    carry = carry_of(&sums[i], planes[i], carry);
                ripple(sums, 8, height, carry);
            }
        }
        for (size_t at = start; at < end; at += VEC_BYTES)
            store_some((char *)out + at,
                       exceeds(totals[(at - start) / VEC_BYTES], height, count / 2), end - at);
    }
}

static void majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim) {
    size_t bytes = bit_words(dim) * 8, at = 0;
    if (count > UINT8_MAX) {
        majority_of_many(out, rows, count, bytes);
        return;
    }
    for (; at + VEC_BYTES <= bytes; at += VEC_BYTES)
        store((char *)out + at,
              majority_of_few((struct source){.rows = rows, .at = at, .bytes = VEC_BYTES}, count));
    if (at == bytes)
        return;
    /* A last vector that overlaps the one before is quicker than partial loads of every row. */
    if (at > 0) {
        struct source last = {.rows = rows, .at = bytes - VEC_BYTES, .bytes = VEC_BYTES};
        store((char *)out + last.at, majority_of_few(last, count));
    } else {
        store_partial(out, majority_of_few((struct source){.rows = rows, .bytes = bytes}, count),
                      bytes);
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
