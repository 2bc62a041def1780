/* The primitives that AVX2 and AVX-512 spell alike. The including file defines `vec`, VEC_BYTES,
 * and X86(name) to put SIMDe's prefix for its width before a name. */

/* clang-format off */
INLINE vec splat8(int value) { return X86(set1_epi8)((int8_t)value); }
INLINE vec splat16(int value) { return X86(set1_epi16)((int16_t)value); }
INLINE vec splat32(int32_t value) { return X86(set1_epi32)(value); }

INLINE vec sub8(vec a, vec b) { return X86(sub_epi8)(a, b); }
INLINE vec add8_saturating(vec a, vec b) { return X86(adds_epi8)(a, b); }
INLINE vec negate8_saturating(vec a) { return X86(subs_epi8)(splat8(0), a); }
INLINE vec min8(vec a, vec b) { return X86(min_epi8)(a, b); }
INLINE vec max8(vec a, vec b) { return X86(max_epi8)(a, b); }

INLINE vec add16(vec a, vec b) { return X86(add_epi16)(a, b); }
INLINE vec add16_saturating(vec a, vec b) { return X86(adds_epi16)(a, b); }
INLINE vec multiply16(vec a, vec b) { return X86(mullo_epi16)(a, b); }
INLINE vec max16(vec a, vec b) { return X86(max_epi16)(a, b); }

INLINE vec add32(vec a, vec b) { return X86(add_epi32)(a, b); }
INLINE vec add64(vec a, vec b) { return X86(add_epi64)(a, b); }

/* Each 64-bit lane, by 1 to 63 bits. */
INLINE vec shift_left(vec a, unsigned bits) { return X86(slli_epi64)(a, (int)bits); }
INLINE vec shift_right(vec a, unsigned bits) { return X86(srli_epi64)(a, (int)bits); }
/* clang-format on */

/* There is no byte multiply: the even and the odd bytes each take a 16-bit one. */
INLINE vec multiply8(vec a, vec b) {
    vec even = splat16(0x00FF);
    vec odd_products = multiply16(X86(srli_epi16)(a, 8), bit_and(b, splat16(-0x100)));
    return bit_or(bit_and(multiply16(a, b), even), odd_products);
}

/* Adds each pair of unsigned 32-bit lanes into a 64-bit one. */
INLINE vec add_pairs32(vec a) {
    return add64(bit_and(a, shift_right(splat8(-1), 32)), shift_right(a, 32));
}

typedef int32_t sums32 __attribute__((vector_size(VEC_BYTES)));

/* Adds the products of 16-bit lanes to the 32-bit lanes of `sums`, two products to each. */
INLINE sums32 dot16(sums32 sums, vec a, vec b) {
#ifdef TIER_IS_avx512
    return (sums32)X86(dpwssd_epi32)((vec)sums, a, b);
#else
    sums = (sums32)add32((vec)sums, X86(madd_epi16)(a, b));
#ifdef SIMDE_X86_AVX2_NATIVE
    __asm__("" : "+v"(sums)); /* or products are put aside to be added later, and spill */
#endif
    return sums;
#endif
}

/* The same for DOT8_STEP bytes, with DOT8_BIAS added to each of the left ones. */
#ifdef TIER_IS_avx512
/* vpdpbusd takes its left bytes as unsigned. */
enum { DOT8_STEP = VEC_BYTES, DOT8_BIAS = 128 };
/* clang-format off */
INLINE vec dot8_left(const void *bytes) { return bit_xor(load(bytes), splat8(DOT8_BIAS)); }
INLINE vec dot8_right(const void *bytes) { return load(bytes); }
INLINE sums32 dot8(sums32 s, vec a, vec b) { return (sums32)X86(dpbusd_epi32)((vec)s, a, b); }
INLINE vec dot8_ones(void) { return splat8(1); }
#else
/* vpmaddubsw would saturate on full-range bytes, so they are widened first. */
enum { DOT8_STEP = VEC_BYTES / 2, DOT8_BIAS = 0 };
INLINE vec dot8_left(const void *bytes) { return load_widened(bytes); }
INLINE vec dot8_right(const void *bytes) { return load_widened(bytes); }
INLINE sums32 dot8(sums32 sums, vec left, vec right) { return dot16(sums, left, right); }
INLINE vec dot8_ones(void) { return splat16(1); }
/* clang-format on */
#endif

#ifdef TIER_IS_avx512
#define HAS_POPCOUNT

/* A running Hamming distance. A carry-save adder would save one operation in six here, but needs
 * register copies that cost more. */
typedef uint64_t sums64 __attribute__((vector_size(VEC_BYTES)));
struct distance {
    sums64 counts;
};

INLINE struct distance distance_step(struct distance so_far, vec a0, vec b0, vec a1, vec b1) {
    vec both = add64(X86(popcnt_epi64)(bit_xor(a0, b0)), X86(popcnt_epi64)(bit_xor(a1, b1)));
    return (struct distance){so_far.counts + (sums64)both};
}

INLINE vec distance_lanes(struct distance distance) {
    return (vec)distance.counts;
}
#else
/* The number of set bits in each 64-bit lane. */
INLINE vec count_bits(vec a) {
    static const int8_t nibble_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    vec table = load_repeated16(nibble_counts), nibble = splat8(0x0F);
    vec low = X86(shuffle_epi8)(table, bit_and(a, nibble));
    vec high = X86(shuffle_epi8)(table, bit_and(shift_right(a, 4), nibble));
    return X86(sad_epu8)(X86(add_epi8)(low, high), splat8(0));
}
#endif

/* Adds neighbouring 64-bit lanes, of `a` into the even lanes and of `b` into the odd ones. */
INLINE vec fold_lanes(vec a, vec b) {
    return add64(X86(unpacklo_epi64)(a, b), X86(unpackhi_epi64)(a, b));
}

INLINE int64_t total_of_256(simde__m256i a) {
    simde__m128i half =
        simde_mm_add_epi64(simde_mm256_castsi256_si128(a), simde_mm256_extracti128_si256(a, 1));
    return simde_mm_cvtsi128_si64(simde_mm_add_epi64(half, simde_mm_unpackhi_epi64(half, half)));
}
