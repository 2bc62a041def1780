/* What the algorithms share, over any tier's primitives. */

INLINE size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

INLINE vec zeros(void) {
    return splat8(0);
}

#ifndef HAS_PARTIAL_ACCESS
/* The first bytes % 8 bytes, as a little-endian word. */
INLINE uint64_t load_few(const char *from, size_t bytes) {
    uint64_t word = 0;
    UNROLLED
    for (int power = 2; power >= 0; power--) {
        size_t size = (size_t)1 << power, at = bytes & (8 - 2 * size);
        uint64_t piece = 0;
        if (bytes & size)
            memcpy(&piece, from + at, size);
        word |= piece << 8 * at;
    }
    return word;
}

/* These touch `bytes` bytes, fewer than a vector's. The rest loads as zeros. The vector is built in
 * registers: a wide load from a buffer would stall until the narrow stores to it had finished. */
INLINE vec load_partial(const void *from, size_t bytes) {
    typedef uint64_t words __attribute__((vector_size(VEC_BYTES)));
    uint64_t few = load_few((const char *)from + bytes / 8 * 8, bytes);
    words all = {0};
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / 8; i++) {
        uint64_t word = i == bytes / 8 ? few : 0;
        if (i < bytes / 8)
            memcpy(&word, (const char *)from + 8 * i, sizeof word);
        all[i] = word;
    }
    return (vec)all;
}

/* Moves of fixed sizes beat a call to memcpy(). */
INLINE void store_partial(void *to, vec a, size_t bytes) {
    char whole[VEC_BYTES];
    store(whole, a);
    UNROLLED
    for (int power = 5; power >= 0; power--) {
        size_t size = (size_t)1 << power, at = bytes & (VEC_BYTES - 2 * size);
        if (size < VEC_BYTES && bytes & size)
            memcpy((char *)to + at, whole + at, size);
    }
}
#endif

/* For code that serves both whole vectors and the tail: with a constant VEC_BYTES or more, these
 * fold to plain loads and stores. */
INLINE vec load_some(const void *from, size_t bytes) {
    return bytes >= VEC_BYTES ? load(from) : load_partial(from, bytes);
}

INLINE void store_some(void *to, vec a, size_t bytes) {
    if (bytes >= VEC_BYTES)
        store(to, a);
    else
        store_partial(to, a, bytes);
}

/* Vector number `index` of the `bytes` that start at `from`, which may end before it. */
INLINE vec load_nth(const void *from, size_t index, size_t bytes) {
    size_t skipped = index * VEC_BYTES;
    return bytes > skipped ? load_some((const char *)from + skipped, bytes - skipped) : zeros();
}

INLINE void store_nth(void *to, vec a, size_t index, size_t bytes) {
    size_t skipped = index * VEC_BYTES;
    if (bytes > skipped)
        store_some((char *)to + skipped, a, bytes - skipped);
}

/* The first `count` bytes, at most half a vector's, as 16-bit lanes. */
INLINE vec load_some_widened(const int8_t *from, size_t count) {
    if (count >= VEC_BYTES / 2)
        return load_widened(from);
    int8_t padded[VEC_BYTES];
    store(padded, load_partial(from, count));
    return load_widened(padded);
}

/* Narrow vectors keep too few cache lines in flight to draw the memory's full bandwidth. */
INLINE void read_ahead(const void *from, size_t bytes) {
    UNROLLED
    for (size_t line = 0; VEC_BYTES < 64 && line < bytes; line += 64)
        __builtin_prefetch((const char *)from + line + 2048);
}

INLINE vec apply_bit_op(enum bit_op op, vec a, vec b) {
    return op == BITS_XOR ? bit_xor(a, b) : op == BITS_AND ? bit_and(a, b) : bit_or(a, b);
}

INLINE void clear_unused_bits(uint64_t *vector, size_t dim) {
    if (dim % 64)
        vector[dim / 64] &= (UINT64_C(1) << dim % 64) - 1;
}
