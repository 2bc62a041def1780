/* Counts bit vectors, position by position, in bit planes: plane i holds bit i of every count.
 * A tree of carry-save adders takes 16 vectors into the four lowest planes with 15 adders. */
#ifndef HDLAB_KERNELS_COUNTER_H
#define HDLAB_KERNELS_COUNTER_H

/* Where the vectors come from: grams bound from a table, plain rows, or the differences between
 * two arrays, `table` and `other`. */
struct source {
    unsigned terms; /* 0 unless they are grams */
    enum bit_op op;
    const uint8_t *table;
    const uint32_t *offsets;
    const uint64_t *const *rows;
    size_t at, bytes; /* which part of each row */
    const uint8_t *other;
    bool differences;
};

INLINE vec fetch(struct source source, size_t i) {
    if (source.differences)
        return bit_xor(load(source.table + i * VEC_BYTES), load(source.other + i * VEC_BYTES));
    if (source.terms == 0)
        return load_some((const char *)source.rows[i] + source.at, source.bytes);
    const uint32_t *offsets = source.offsets + i * source.terms;
    vec gram = load(source.table + offsets[0]);
    for (unsigned term = 1; term < source.terms; term++)
        gram = apply_bit_op(source.op, gram, load(source.table + offsets[term]));
    return gram;
}

/* These count the vectors from number `i` on, and return the carry out of the planes they use. */
INLINE vec count_2(vec *planes, struct source source, size_t i) {
    if (source.terms == 0 || source.terms > 4 || !__builtin_constant_p(source.terms))
        return carry_of(&planes[0], fetch(source, i), fetch(source, i + 1));
    /* Loads are the scarcest, so the offsets come two at a time. Every tier is little-endian. */
    uint32_t offsets[8];
    UNROLLED
    for (size_t pair = 0; pair < source.terms; pair++) {
        uint64_t both;
        memcpy(&both, source.offsets + i * source.terms + 2 * pair, sizeof both);
        __asm__("" : "+r"(both));
        offsets[2 * pair] = (uint32_t)both;
        offsets[2 * pair + 1] = (uint32_t)(both >> 32);
    }
    source.offsets = offsets;
    return carry_of(&planes[0], fetch(source, 0), fetch(source, 1));
}

INLINE vec count_4(vec *planes, struct source source, size_t i) {
    vec first = count_2(planes, source, i);
    return carry_of(&planes[1], first, count_2(planes, source, i + 2));
}

INLINE vec count_8(vec *planes, struct source source, size_t i) {
    vec first = count_4(planes, source, i);
    return carry_of(&planes[2], first, count_4(planes, source, i + 4));
}

INLINE vec count_16(vec *planes, struct source source, size_t i) {
    vec first = count_8(planes, source, i);
    return carry_of(&planes[3], first, count_8(planes, source, i + 8));
}

/* Adds a carry to planes `from` .. `to` - 1, and returns the carry out of them. */
INLINE vec ripple(vec *planes, size_t from, size_t to, vec carry) {
    UNROLLED
    for (size_t i = from; i < to; i++) {
        vec next = bit_and(planes[i], carry);
        planes[i] = bit_xor(planes[i], carry);
        carry = next;
    }
    return carry;
}

/* Starts three planes with the first count % 8 vectors, and returns that number. `count` is a
 * multiple of `step`, which is 1 or 4. The odd ones go first, while the counts are small and their
 * carries cannot travel far. */
INLINE size_t count_odd_ones(vec *planes, struct source source, size_t count, size_t step) {
    planes[0] = step == 1 && count & 1 ? fetch(source, 0) : zeros();
    planes[1] = step == 1 && count & 2 ? count_2(planes, source, count & 1) : zeros();
    planes[2] = count & 4 ? count_4(planes, source, step == 1 ? count & 3 : 0) : zeros();
    return count & (8 - step);
}

/* Counts up to 255 vectors into eight planes. */
INLINE void count_vectors(vec *planes, struct source source, size_t count, size_t step) {
    size_t i = count_odd_ones(planes, source, count, step);
    UNROLLED
    for (size_t plane = 3; plane < 8; plane++)
        planes[plane] = zeros();
    if (count & 8) {
        planes[3] = count_8(planes, source, i);
        i += 8;
    }
    for (; i < count; i += 16)
        ripple(planes, 4, 8, count_16(planes, source, i));
}

#endif
