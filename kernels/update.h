/* The retraining update, and the resultants that follow from it. */

enum { WORDS_A_VECTOR = VEC_BYTES / 2 };

INLINE void update_some(int16_t *sums, const int8_t *x, size_t count, vec factor, vec constant) {
    vec change = add16(multiply16(load_some_widened(x, count), factor), constant);
    store_some(sums, add16(load_some(sums, 2 * count), change), 2 * count);
}

static void update_i16(int16_t *sums, const int8_t *x, size_t dim, int16_t factor,
                       int16_t constant) {
    size_t whole = dim - dim % WORDS_A_VECTOR;
    for (size_t d = 0; d < whole; d += WORDS_A_VECTOR)
        update_some(sums + d, x + d, WORDS_A_VECTOR, splat16(factor), splat16(constant));
    if (whole < dim)
        update_some(sums + whole, x + whole, dim - whole, splat16(factor), splat16(constant));
}

INLINE void clamp_some_bytes(int8_t *out, const int16_t *sums, size_t count, vec low, vec high) {
    vec bytes = narrow16(load_nth(sums, 0, 2 * count), load_nth(sums, 1, 2 * count));
    store_some(out, min8(max8(bytes, low), high), count);
}

static void clamp_i8(int8_t *out, const int16_t *sums, size_t dim, int8_t low, int8_t high) {
    size_t whole = dim - dim % VEC_BYTES;
    for (size_t d = 0; d < whole; d += VEC_BYTES)
        clamp_some_bytes(out + d, sums + d, VEC_BYTES, splat8(low), splat8(high));
    if (whole < dim)
        clamp_some_bytes(out + whole, sums + whole, dim - whole, splat8(low), splat8(high));
}

struct word_moments {
    sums32 sums;
    vec squares; /* in 64-bit lanes */
};

INLINE void clamp_some_words(int16_t *out, const int16_t *sums, const int16_t *anchors,
                             size_t count, struct word_moments *moments) {
    vec words = max16(add16_saturating(load_some(sums, 2 * count), load_some(anchors, 2 * count)),
                      splat16(-INT16_MAX));
    store_some(out, words, 2 * count);
    moments->sums = add_sums(moments->sums, dot16((sums32){0}, words, splat16(1)));
    /* Two squares are below 2^31, so they are widened at once. */
    moments->squares = add64(moments->squares, add_pairs32((vec)dot16((sums32){0}, words, words)));
}

static struct moments clamp_i16(int16_t *out, const int16_t *sums, const int16_t *anchors,
                                size_t dim) {
    enum { SPAN = 16384 * WORDS_A_VECTOR }; /* A lane of sums gains less than 2^16 a vector. */
    struct moments result = {0, 0};
    for (size_t d = 0; d < dim;) {
        size_t end = least(dim, d + SPAN);
        struct word_moments lanes = {start_lanes(), zeros()};
        for (; d + WORDS_A_VECTOR <= end; d += WORDS_A_VECTOR)
            clamp_some_words(out + d, sums + d, anchors + d, WORDS_A_VECTOR, &lanes);
        if (d < end)
            clamp_some_words(out + d, sums + d, anchors + d, end - d, &lanes);
        result.sum += finish_lanes(lanes.sums);
        result.square += total(lanes.squares);
        d = end;
    }
    return result;
}
