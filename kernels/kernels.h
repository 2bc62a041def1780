/* The kernels: vectors in, vectors out. reference.c is their specification, and every tier gives
 * its results bit for bit.
 *
 * A packed vector of `dim` bits is bit_words(dim) words, with element d in bit d % 64 of word
 * d / 64. Its unused bits are zero, in inputs and outputs. Pointers need only their type's own
 * alignment, unless a kernel says otherwise, and nothing outside the stated lengths is touched. */
#ifndef HDLAB_KERNELS_KERNELS_H
#define HDLAB_KERNELS_KERNELS_H

#include "kernels/walk_kernels.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bit_words(size_t dim) {
    return (dim + 63) / 64;
}

/* The n-gram encoder works on columns of 512 elements. A column of a table row is 64 bytes, and
 * holds element 64k + j in bit k of byte j: that order turns bit planes into bytes without any
 * shuffle, at every vector width. */
enum { COLUMN_BITS = 512, COLUMN_BYTES = 64, GRAM_RUN_MAX = 252, GRAM_RUN_STEP = 4 };

enum bit_op { BITS_XOR, BITS_AND, BITS_OR };

struct gram_table {
    const uint8_t *columns; /* aligned to COLUMN_BYTES; all rows of column 0, then of column 1... */
    size_t column_stride;   /* bytes from one column to the next */
    size_t column_count;
    unsigned terms; /* how many rows are bound into one gram */
    enum bit_op op;
};

/* Up to GRAM_RUN_MAX grams, to be counted into one output. With c the number of grams that have an
 * element set, v = c - grams / 2. If `doubled`, v becomes 2c - grams. The output is v clamped. */
struct gram_run {
    /* For each gram, the byte offsets of its `terms` rows within a column. Grams of rows that are
     * all zeros follow, up to a multiple of GRAM_RUN_STEP. */
    const uint32_t *offsets;
    int8_t *out; /* column_count * COLUMN_BITS elements */
    uint8_t grams;
    bool doubled;
    int8_t low, high;
};

/* The sum of a vector's elements, and the sum of their squares. */
struct moments {
    int64_t sum, square;
};

struct range {
    int32_t low, high;
};

/* Takes one byte out of wide counts. With v = factor * in + constant, modulo 2^32 and then clamped
 * to the range, the output is byte number `byte` of v - range.low, less 128. The range's width fits
 * 31 bits. */
struct narrowing {
    int32_t factor, constant;
    struct range range;
    unsigned byte;
};

/* X(result, name, parameters) for every kernel: the one list behind dispatch, tests and timing. */
#define KERNEL_LIST(X)                                                                             \
    /* Binding of packed vectors. Multiplying bipolar ones is XNOR. `out` may be `a` or `b`. */    \
    X(void, xor_bits, (uint64_t * out, const uint64_t *a, const uint64_t *b, size_t dim))          \
    X(void, and_bits, (uint64_t * out, const uint64_t *a, const uint64_t *b, size_t dim))          \
    X(void, or_bits, (uint64_t * out, const uint64_t *a, const uint64_t *b, size_t dim))           \
    X(void, mult_bits, (uint64_t * out, const uint64_t *a, const uint64_t *b, size_t dim))         \
    /* Binding by the paper's truth tables: an element is true if positive, and the result is 1    \
     * or else `zero` (0 for binary, -1 for bipolar). The product wraps modulo 256. */             \
    X(void, xor_i8, (int8_t * out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero))     \
    X(void, and_i8, (int8_t * out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero))     \
    X(void, or_i8, (int8_t * out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero))      \
    X(void, mult_i8, (int8_t * out, const int8_t *a, const int8_t *b, size_t dim))                 \
    /* Moves element d to (d + shift) mod dim. `out` does not overlap `in`. */                     \
    X(void, rotate_bits, (uint64_t * out, const uint64_t *in, size_t dim, size_t shift))           \
    X(void, rotate_i8, (int8_t * out, const int8_t *in, size_t dim, size_t shift))                 \
    /* Sets the bits that more than half of `count` (< 2^32) vectors have set. */                  \
    X(void, majority, (uint64_t * out, const uint64_t *const *rows, size_t count, size_t dim))     \
    /* Adds `count` vectors to `sums`, modulo 2^32. */                                             \
    X(void, bundle_i8, (int32_t * sums, const int8_t *const *rows, size_t count, size_t dim))      \
    /* Sets the bits of the elements above `midpoint`. */                                          \
    X(void, threshold_i8, (uint64_t * out, const int8_t *in, size_t dim, int8_t midpoint))         \
    X(void, threshold_i32, (uint64_t * out, const int32_t *in, size_t dim, int32_t midpoint))      \
    /* Writes 1 for a set bit and `zero` for a clear one. */                                       \
    X(void, unpack_bits, (int8_t * out, const uint64_t *in, size_t dim, int8_t zero))              \
    /* Binds, bundles and clamps in one pass. */                                                   \
    X(void, encode_grams,                                                                          \
      (const struct gram_table *table, const struct gram_run *runs, size_t count))                 \
    /* One pair, and each of `a` against each of `b`, into out[i * b_count + j]. */                \
    X(uint64_t, hamming, (const uint64_t *a, const uint64_t *b, size_t dim))                       \
    X(void, hamming_many,                                                                          \
      (int64_t * out, const uint64_t *const *a, size_t a_count, const uint64_t *const *b,          \
       size_t b_count, size_t dim))                                                                \
    X(int64_t, dot_i8, (const int8_t *a, const int8_t *b, size_t dim))                             \
    X(void, dot_i8_many,                                                                           \
      (int64_t * out, const int8_t *const *a, size_t a_count, const int8_t *const *b,              \
       size_t b_count, size_t dim))                                                                \
    X(void, dot_i16_many,                                                                          \
      (int64_t * out, const int8_t *const *a, size_t a_count, const int16_t *const *b,             \
       size_t b_count, size_t dim))                                                                \
    X(struct moments, moments_i8, (const int8_t *in, size_t dim))                                  \
    /* The retraining update: sums += factor * x + constant, modulo 2^16. */                       \
    X(void, update_i16,                                                                            \
      (int16_t * sums, const int8_t *x, size_t dim, int16_t factor, int16_t constant))             \
    /* Resultants: sums clamped to low .. high, and sums + anchors clamped to +-32767. */          \
    X(void, clamp_i8, (int8_t * out, const int16_t *sums, size_t dim, int8_t low, int8_t high))    \
    X(struct moments, clamp_i16,                                                                   \
      (int16_t * out, const int16_t *sums, const int16_t *anchors, size_t dim))                    \
    /* The least and the greatest element; `dim` is at least 1. */                                 \
    X(struct range, range_i32, (const int32_t *in, size_t dim))                                    \
    X(void, narrow_i32, (int8_t * out, const int32_t *in, size_t dim, struct narrowing how))       \
    WALK_KERNEL_LIST(X)

struct kernels {
    const char *name;
#define KERNEL_FIELD(result, kernel, parameters) result(*kernel) parameters;
    KERNEL_LIST(KERNEL_FIELD)
#undef KERNEL_FIELD
};

/* Defines NAME_kernels from the functions of the including file, which bear the kernels' names. */
#define KERNEL_ENTRY(result, kernel, parameters) kernel,
#define KERNEL_TABLE(tier) const struct kernels tier##_kernels = {#tier, KERNEL_LIST(KERNEL_ENTRY)}
#define DEFINE_KERNELS(tier) KERNEL_TABLE(tier)

extern const struct kernels scalar_kernels;

struct tier {
    const char *name;
    const struct kernels *kernels; /* NULL if the tier is for another architecture */
    unsigned features;             /* what it needs, for tier_missing_feature() */
};

/* Every tier, the slower before the faster, and then {0}. */
extern const struct tier kernel_tiers[];

/* NULL if this CPU and its OS can run the tier, else the name of a feature that they lack. */
const char *tier_missing_feature(const struct tier *tier);

const struct kernels *kernels_best(void);

#endif
