/* The fused n-gram encoder. */
#include "kernels/counter.h"

/* One stage of an 8 by 8 transpose of bits, within each byte and across the planes. */
INLINE void swap_blocks(vec *planes, unsigned size, int mask) {
    UNROLLED
    for (unsigned i = 0; i < 8; i++) {
        if (i & size)
            continue;
        vec low = planes[i], high = planes[i + size];
        planes[i] = bit_select(splat8(mask), low, shift_left(high, size));
        planes[i + size] = bit_select(splat8(mask), shift_right(low, size), high);
    }
}

/* After the transpose, vector k has the counts of bit k of each byte: 64 consecutive elements. */
INLINE void store_counts(int8_t *out, vec *planes, const struct gram_run *run) {
    swap_blocks(planes, 4, 0x0F);
    swap_blocks(planes, 2, 0x33);
    swap_blocks(planes, 1, 0x55);
    vec half = splat8(run->grams / 2), low = splat8(run->low), high = splat8(run->high);
    UNROLLED
    for (size_t k = 0; k < 8; k++)
        planes[k] = sub8(planes[k], half);
    if (run->doubled) {
        UNROLLED
        for (size_t k = 0; k < 8; k++)
            planes[k] = add8_saturating(planes[k], sub8(planes[k], splat8(run->grams % 2)));
    }
    if (run->doubled || run->low > -(run->grams / 2) || run->high < (run->grams + 1) / 2) {
        UNROLLED
        for (size_t k = 0; k < 8; k++)
            planes[k] = min8(max8(planes[k], low), high);
    }
    UNROLLED
    for (size_t k = 0; k < 8; k++)
        store(out + k * COLUMN_BYTES, planes[k]);
}

INLINE void encode_with(const struct gram_table *table, const struct gram_run *runs, size_t count,
                        unsigned terms, enum bit_op op) {
    for (size_t column = 0; column < table->column_count; column++) {
        const uint8_t *rows = table->columns + column * table->column_stride;
        for (const struct gram_run *run = runs; run < runs + count; run++) {
            size_t padded = (run->grams + GRAM_RUN_STEP - 1U) / GRAM_RUN_STEP * GRAM_RUN_STEP;
            for (size_t part = 0; part < COLUMN_BYTES; part += VEC_BYTES) {
                vec planes[8];
                struct source grams = {terms, op, rows + part, .offsets = run->offsets};
                count_vectors(planes, grams, padded, GRAM_RUN_STEP);
                store_counts(run->out + column * COLUMN_BITS + part, planes, run);
            }
        }
    }
}

/* Tables of pairs make the paper's grams one to three terms; the default gram has four without. */
INLINE void encode_with_op(const struct gram_table *table, const struct gram_run *runs,
                           size_t count, enum bit_op op) {
    assert(table->terms > 1);
    if (table->terms == 2)
        encode_with(table, runs, count, 2, op);
    else if (table->terms == 3)
        encode_with(table, runs, count, 3, op);
    else if (table->terms == 4)
        encode_with(table, runs, count, 4, op);
    else if (table->terms > 4)
        encode_with(table, runs, count, table->terms, op);
}

static void encode_grams(const struct gram_table *table, const struct gram_run *runs,
                         size_t count) {
    if (table->terms == 1)
        encode_with(table, runs, count, 1, BITS_XOR);
    else if (table->op == BITS_XOR)
        encode_with_op(table, runs, count, BITS_XOR);
    else if (table->op == BITS_AND)
        encode_with_op(table, runs, count, BITS_AND);
    else
        encode_with_op(table, runs, count, BITS_OR);
}
