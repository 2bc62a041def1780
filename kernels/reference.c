/* Every kernel in plain C: the specification of the other tiers, and the `scalar` tier itself. */
#include "kernels/kernels.h"

#include <string.h>

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void clear_unused_bits(uint64_t *vector, size_t dim) {
    if (dim % 64)
        vector[dim / 64] &= (UINT64_C(1) << dim % 64) - 1;
}

static void xor_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    for (size_t w = 0; w < bit_words(dim); w++)
        out[w] = a[w] ^ b[w];
}

static void and_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    for (size_t w = 0; w < bit_words(dim); w++)
        out[w] = a[w] & b[w];
}

static void or_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    for (size_t w = 0; w < bit_words(dim); w++)
        out[w] = a[w] | b[w];
}

static void mult_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    for (size_t w = 0; w < bit_words(dim); w++)
        out[w] = ~(a[w] ^ b[w]);
    clear_unused_bits(out, dim);
}

static void xor_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)(((a[d] > 0) ^ (b[d] > 0)) ? 1 : zero);
}

static void and_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)(((a[d] > 0) & (b[d] > 0)) ? 1 : zero);
}

static void or_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)(((a[d] > 0) | (b[d] > 0)) ? 1 : zero);
}

static void mult_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)(a[d] * b[d]);
}

static uint64_t bit_at(const uint64_t *vector, size_t d) {
    return vector[d / 64] >> d % 64 & 1;
}

static void rotate_bits(uint64_t *out, const uint64_t *in, size_t dim, size_t shift) {
    memset(out, 0, bit_words(dim) * sizeof *out);
    for (size_t d = 0, to = dim ? shift % dim : 0; d < dim; d++, to = to + 1 < dim ? to + 1 : 0)
        out[to / 64] |= bit_at(in, d) << to % 64;
}

static void rotate_i8(int8_t *out, const int8_t *in, size_t dim, size_t shift) {
    for (size_t d = 0, to = dim ? shift % dim : 0; d < dim; d++, to = to + 1 < dim ? to + 1 : 0)
        out[to] = in[d];
}

static void majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim) {
    for (size_t w = 0; w < bit_words(dim); w++) {
        uint32_t ones[64] = {0};
        for (size_t i = 0; i < count; i++) {
            for (unsigned bit = 0; bit < 64; bit++)
                ones[bit] += rows[i][w] >> bit & 1;
        }
        out[w] = 0;
        for (unsigned bit = 0; bit < 64; bit++)
            out[w] |= (uint64_t)(ones[bit] > count / 2) << bit;
    }
}

static void bundle_i8(int32_t *sums, const int8_t *const *rows, size_t count, size_t dim) {
    for (size_t i = 0; i < count; i++) {
        const int8_t *row = rows[i];
        for (size_t d = 0; d < dim; d++)
            sums[d] = (int32_t)((uint32_t)sums[d] + (uint32_t)row[d]);
    }
}

static void threshold_i8(uint64_t *out, const int8_t *in, size_t dim, int8_t midpoint) {
    memset(out, 0, bit_words(dim) * sizeof *out);
    for (size_t d = 0; d < dim; d++)
        out[d / 64] |= (uint64_t)(in[d] > midpoint) << d % 64;
}

static void threshold_i32(uint64_t *out, const int32_t *in, size_t dim, int32_t midpoint) {
    memset(out, 0, bit_words(dim) * sizeof *out);
    for (size_t d = 0; d < dim; d++)
        out[d / 64] |= (uint64_t)(in[d] > midpoint) << d % 64;
}

static void unpack_bits(int8_t *out, const uint64_t *in, size_t dim, int8_t zero) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)(bit_at(in, d) ? 1 : zero);
}

static void bind_gram(uint8_t *restrict gram, const struct gram_table *table, size_t column,
                      const uint32_t *offsets) {
    const uint8_t *rows = table->columns + column * table->column_stride;
    memcpy(gram, rows + offsets[0], COLUMN_BYTES);
    for (unsigned term = 1; term < table->terms; term++) {
        const uint8_t *row = rows + offsets[term];
        for (size_t j = 0; j < COLUMN_BYTES; j++)
            gram[j] = table->op == BITS_XOR   ? gram[j] ^ row[j]
                      : table->op == BITS_AND ? gram[j] & row[j]
                                              : gram[j] | row[j];
    }
}

static void encode_column(const struct gram_table *table, size_t column, struct gram_run run) {
    uint8_t counts[COLUMN_BITS] = {0};
    for (size_t g = 0; g < run.grams; g++) {
        uint8_t gram[COLUMN_BYTES];
        bind_gram(gram, table, column, run.offsets + g * table->terms);
        for (size_t k = 0; k < 8; k++) {
            for (size_t j = 0; j < COLUMN_BYTES; j++)
                counts[k * COLUMN_BYTES + j] += (gram[j] & 1 << k) != 0;
        }
    }
    for (size_t d = 0; d < COLUMN_BITS; d++) {
        int value = run.doubled ? 2 * counts[d] - run.grams : counts[d] - run.grams / 2;
        run.out[column * COLUMN_BITS + d] = (int8_t)clamp(value, run.low, run.high);
    }
}

static void encode_grams(const struct gram_table *table, const struct gram_run *runs,
                         size_t count) {
    for (size_t column = 0; column < table->column_count; column++) {
        for (size_t r = 0; r < count; r++)
            encode_column(table, column, runs[r]);
    }
}

static uint64_t hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    uint64_t distance = 0;
    for (size_t w = 0; w < bit_words(dim); w++)
        distance += (uint64_t)__builtin_popcountll(a[w] ^ b[w]);
    return distance;
}

static void hamming_many(int64_t *out, const uint64_t *const *a, size_t a_count,
                         const uint64_t *const *b, size_t b_count, size_t dim) {
    for (size_t i = 0; i < a_count; i++) {
        for (size_t j = 0; j < b_count; j++)
            out[i * b_count + j] = (int64_t)hamming(a[i], b[j], dim);
    }
}

/* A product is at most 2^22, so this many fit 32 bits, in which compilers vectorise them well. */
enum { PRODUCTS_IN_32_BITS = 256 };

static int64_t dot_i8(const int8_t *a, const int8_t *b, size_t dim) {
    int64_t total = 0;
    for (size_t start = 0; start < dim; start += PRODUCTS_IN_32_BITS) {
        size_t end = dim - start < PRODUCTS_IN_32_BITS ? dim : start + PRODUCTS_IN_32_BITS;
        int32_t part = 0;
        for (size_t d = start; d < end; d++)
            part += a[d] * b[d];
        total += part;
    }
    return total;
}

static void dot_i8_many(int64_t *out, const int8_t *const *a, size_t a_count,
                        const int8_t *const *b, size_t b_count, size_t dim) {
    for (size_t i = 0; i < a_count; i++) {
        for (size_t j = 0; j < b_count; j++)
            out[i * b_count + j] = dot_i8(a[i], b[j], dim);
    }
}

static void dot_i16_many(int64_t *out, const int8_t *const *a, size_t a_count,
                         const int16_t *const *b, size_t b_count, size_t dim) {
    for (size_t pair = 0; pair < a_count * b_count; pair++) {
        const int8_t *bytes = a[pair / b_count];
        const int16_t *words = b[pair % b_count];
        out[pair] = 0;
        for (size_t start = 0; start < dim; start += PRODUCTS_IN_32_BITS) {
            size_t end = dim - start < PRODUCTS_IN_32_BITS ? dim : start + PRODUCTS_IN_32_BITS;
            int32_t part = 0;
            for (size_t d = start; d < end; d++)
                part += bytes[d] * words[d];
            out[pair] += part;
        }
    }
}

static struct moments moments_i8(const int8_t *in, size_t dim) {
    struct moments moments = {0, dot_i8(in, in, dim)};
    for (size_t d = 0; d < dim; d++)
        moments.sum += in[d];
    return moments;
}

static void update_i16(int16_t *sums, const int8_t *x, size_t dim, int16_t factor,
                       int16_t constant) {
    for (size_t d = 0; d < dim; d++)
        sums[d] = (int16_t)(sums[d] + factor * x[d] + constant);
}

static void clamp_i8(int8_t *out, const int16_t *sums, size_t dim, int8_t low, int8_t high) {
    for (size_t d = 0; d < dim; d++)
        out[d] = (int8_t)clamp(sums[d], low, high);
}

static struct moments clamp_i16(int16_t *out, const int16_t *sums, const int16_t *anchors,
                                size_t dim) {
    struct moments moments = {0, 0};
    for (size_t d = 0; d < dim; d++) {
        out[d] = (int16_t)clamp(sums[d] + anchors[d], -INT16_MAX, INT16_MAX);
        moments.sum += out[d];
        moments.square += (int64_t)out[d] * out[d];
    }
    return moments;
}

#include "kernels/loops.h"
#include "kernels/walk_reference.h"

#ifndef TIER
#define TIER scalar
#endif
DEFINE_KERNELS(TIER);
