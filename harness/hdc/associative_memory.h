/* The associative memory: each class's exact sum A, its midpoint M, and its resultant vector R. */
#ifndef HDLAB_HDC_ASSOCIATIVE_MEMORY_H
#define HDLAB_HDC_ASSOCIATIVE_MEMORY_H

#include "hdc/encoded.h"

/* The trainer refuses work that could take an element of A past this. Then x . R and R . R, at the
 * greatest dimension, stay below 2^101 and 2^125. */
#define MAX_SUM (INT64_C(1) << 52)

enum { MAX_BYTE_DIGITS = 5 };

/* How R follows from `work` between two settlings. */
enum resultant_form {
    FORM_LINEAR, /* nothing clamps: `work` is R's lowest digit */
    FORM_BYTE,   /* int8 and one-bit types: `work` clamped to a byte */
    FORM_WORD,   /* int16: `work` plus `anchors`, clamped */
    FORM_FIXED,  /* int32 at its limit: every update settles */
};

/* Updates go to 16-bit integers, which are four times as quick as the 64-bit sums:
 *
 *     A = sums + (work - settled) + (origin - settled_origin)
 *
 * While no element of `work` moves by more than `allowance`, it neither overflows nor changes the
 * form of R. Before one would, the class is settled: `sums` catches up, and the rest is derived. */
struct class_vector {
    int64_t *sums;
    int16_t *work, *settled, *anchors;
    int64_t twice_midpoint, origin, settled_origin;
    int64_t allowance, origin_allowance;
    int64_t room; /* of the allowance, what is surely left */
    enum resultant_form form;

    /* R = offset + words + byte_weight * (bytes[0] + 256 * bytes[1] + ...). `words` may be NULL. */
    int64_t offset, byte_weight;
    int16_t *words;
    int8_t *bytes[MAX_BYTE_DIGITS];
    size_t byte_count;
    uint64_t *bits;     /* R packed, under Hamming similarity */
    wide total, square; /* of R's elements */
    double norm;
};

struct associative_memory {
    struct arch arch;
    const struct kernels *kernels;
    size_t class_count;
    struct class_vector *classes;
    struct buffer buffer;
    int16_t *clamped_words;
    int8_t *unpacked;
};

/* Starts from {0} or from an earlier use, and leaves every sum at zero. Add to a class's `sums` and
 * `twice_midpoint`, then call associative_memory_derive() before anything else. */
bool associative_memory_reset(struct associative_memory *memory, const struct arch *arch,
                              size_t class_count, const struct kernels *kernels,
                              struct error *error);
void associative_memory_free(struct associative_memory *memory);
void associative_memory_derive(struct associative_memory *memory, size_t c);

/* Adds x to a class if `sign` is 1, and subtracts it if -1. */
void associative_memory_update(struct associative_memory *memory, size_t c, const struct encoded *x,
                               int sign);

/* These write one class's A, and its R. */
void associative_memory_sums(const struct associative_memory *memory, size_t c, int64_t *sums);
void associative_memory_resultant(const struct associative_memory *memory, size_t c, int64_t *out);

#endif
