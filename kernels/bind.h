/* Binding and rotation. */

enum binding_kind { BIND_BITS, BIND_BITS_INVERTED, BIND_TRUTH, BIND_PRODUCT };

struct binding {
    enum binding_kind kind;
    enum bit_op op;
    int8_t zero;
};

INLINE vec bind_vectors(struct binding how, vec a, vec b) {
    if (how.kind == BIND_PRODUCT)
        return multiply8(a, b);
    if (how.kind == BIND_TRUTH) /* Negating puts "is positive" in the sign bit. */
        return pick_if_negative(apply_bit_op(how.op, negate8_saturating(a), negate8_saturating(b)),
                                splat8(1), splat8(how.zero));
    vec bound = apply_bit_op(how.op, a, b);
    return how.kind == BIND_BITS_INVERTED ? bit_xor(bound, splat8(-1)) : bound;
}

INLINE void bind_bytes(void *result, const void *left, const void *right, size_t bytes,
                       struct binding how) {
    enum { AT_ONCE = 4, STRIDE = AT_ONCE * VEC_BYTES };
    char *out = result;
    const char *a = left, *b = right;
    for (; bytes >= STRIDE; bytes -= STRIDE, out += STRIDE, a += STRIDE, b += STRIDE) {
        vec bound[AT_ONCE];
        UNROLLED
        for (size_t i = 0; i < AT_ONCE; i++)
            bound[i] = bind_vectors(how, load(a + i * VEC_BYTES), load(b + i * VEC_BYTES));
        UNROLLED
        for (size_t i = 0; i < AT_ONCE; i++)
            store(out + i * VEC_BYTES, bound[i]);
    }
    for (; bytes >= VEC_BYTES; bytes -= VEC_BYTES, out += VEC_BYTES, a += VEC_BYTES, b += VEC_BYTES)
        store(out, bind_vectors(how, load(a), load(b)));
    if (bytes)
        store_partial(out, bind_vectors(how, load_partial(a, bytes), load_partial(b, bytes)),
                      bytes);
}

static void xor_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    bind_bytes(out, a, b, bit_words(dim) * 8, (struct binding){BIND_BITS, BITS_XOR, 0});
}

static void and_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    bind_bytes(out, a, b, bit_words(dim) * 8, (struct binding){BIND_BITS, BITS_AND, 0});
}

static void or_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    bind_bytes(out, a, b, bit_words(dim) * 8, (struct binding){BIND_BITS, BITS_OR, 0});
}

/* The last word is done apart: masking it in memory would wait for the vector store. */
static void mult_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    size_t whole = dim / 64;
    bind_bytes(out, a, b, whole * 8, (struct binding){BIND_BITS_INVERTED, BITS_XOR, 0});
    if (dim % 64)
        out[whole] = a[whole] ^ b[whole] ^ ((UINT64_C(1) << dim % 64) - 1);
}

static void xor_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    bind_bytes(out, a, b, dim, (struct binding){BIND_TRUTH, BITS_XOR, zero});
}

static void and_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    bind_bytes(out, a, b, dim, (struct binding){BIND_TRUTH, BITS_AND, zero});
}

static void or_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    bind_bytes(out, a, b, dim, (struct binding){BIND_TRUTH, BITS_OR, zero});
}

static void mult_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim) {
    bind_bytes(out, a, b, dim, (struct binding){.kind = BIND_PRODUCT});
}

INLINE vec load_shifted(const uint64_t *in, unsigned bit) {
    return bit_or(shift_right(load(in), bit), shift_left(load(in + 1), 64 - bit));
}

/* Copies `words` whole words that start at bit `first` of `in`. */
INLINE void copy_from_bit(uint64_t *out, const uint64_t *in, size_t first, size_t words) {
    enum { LANES = VEC_BYTES / 8 };
    unsigned bit = first % 64;
    in += first / 64;
    if (bit == 0) {
        memcpy(out, in, words * 8);
    } else if (words < LANES) {
        for (size_t w = 0; w < words; w++)
            out[w] = in[w] >> bit | in[w + 1] << (64 - bit);
    } else {
        for (size_t w = 0; w + LANES < words; w += LANES)
            store(out + w, load_shifted(in + w, bit));
        store(out + words - LANES, load_shifted(in + words - LANES, bit));
    }
}

/* The 64 bits from `first` on, with zeros past the end. */
INLINE uint64_t word_from_bit(const uint64_t *in, size_t first, size_t dim) {
    size_t word = first / 64, bit = first % 64;
    uint64_t low = word < bit_words(dim) ? in[word] >> bit : 0;
    return bit && word + 1 < bit_words(dim) ? low | in[word + 1] << (64 - bit) : low;
}

/* The output is the input's last `shift` bits, a word where they meet its first, and the rest. */
static void rotate_bits(uint64_t *out, const uint64_t *in, size_t dim, size_t shift) {
    if (dim == 0)
        return;
    if (shift >= dim)
        shift %= dim;
    size_t seam = shift / 64, last = bit_words(dim) - 1;
    copy_from_bit(out, in, dim - shift, seam);
    out[seam] = word_from_bit(in, dim - shift % 64, dim) | in[0] << shift % 64;
    if (last > seam) {
        copy_from_bit(out + seam + 1, in, 64 - shift % 64, last - seam - 1);
        out[last] = word_from_bit(in, 64 * last - shift, dim);
    }
    clear_unused_bits(out, dim);
}

/* The C library's copy is already tuned for each CPU. */
static void rotate_i8(int8_t *out, const int8_t *in, size_t dim, size_t shift) {
    if (dim == 0)
        return;
    if (shift >= dim)
        shift %= dim;
    memcpy(out, in + dim - shift, shift);
    memcpy(out + shift, in, dim - shift);
}
