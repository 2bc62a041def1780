/* Primitives for AVX-512: the tiers `avx512`, with VPOPCNTDQ and VNNI, and `avx512bw`, without. */
#include <simde/x86/avx512.h>

typedef simde__m512i vec;
#define X86(name) simde_mm512_##name

/* The tiles are as large as 32 registers allow. */
enum { VEC_BYTES = 64, DOT_TILE_A = 4, DOT_TILE_B = 6 };

/* clang-format off */
INLINE vec load(const void *from) { return simde_mm512_loadu_si512(from); }
INLINE void store(void *to, vec a) { simde_mm512_storeu_si512(to, a); }

INLINE vec bit_xor(vec a, vec b) { return simde_mm512_xor_si512(a, b); }
INLINE vec bit_and(vec a, vec b) { return simde_mm512_and_si512(a, b); }
INLINE vec bit_or(vec a, vec b) { return simde_mm512_or_si512(a, b); }
/* clang-format on */

/* SIMDe has no byte-masked loads or stores. The real ones never touch a masked-off byte. */
#ifdef SIMDE_X86_AVX512BW_NATIVE
#define HAS_PARTIAL_ACCESS

INLINE uint64_t first_bytes(size_t count) {
    return (UINT64_C(1) << count) - 1;
}

INLINE vec load_partial(const void *from, size_t bytes) {
    return _mm512_maskz_loadu_epi8(first_bytes(bytes), from);
}

INLINE void store_partial(void *to, vec a, size_t bytes) {
    _mm512_mask_storeu_epi8(to, first_bytes(bytes), a);
}
#endif

/* Half a vector of bytes, as 16-bit lanes. */
INLINE vec load_widened(const void *from) {
    return simde_mm512_cvtepi8_epi16(simde_mm256_loadu_si256(from));
}

INLINE vec load_repeated16(const void *from) {
    return simde_mm512_broadcast_i32x4(simde_mm_loadu_si128(from));
}

/* The bits of `a` where the mask is set, and of `b` elsewhere. */
INLINE vec bit_select(vec mask, vec a, vec b) {
    return simde_mm512_ternarylogic_epi64(a, b, mask, 0xE4);
}

/* Adds `a` and `b` to the bits of `sum`, and returns the carry. The carry is found from the new
 * sum, since vpternlog overwrites an operand and this way none needs a copy. */
INLINE vec carry_of(vec *sum, vec a, vec b) {
    *sum = simde_mm512_ternarylogic_epi64(*sum, a, b, 0x96);
    return simde_mm512_ternarylogic_epi64(a, b, *sum, 0xD4);
}

#include "kernels/isa/x86.h"

/* Byte by byte: `yes` where the test is negative, else `no`. */
INLINE vec pick_if_negative(vec test, vec yes, vec no) {
    return simde_mm512_mask_blend_epi8(simde_mm512_movepi8_mask(test), no, yes);
}

INLINE vec pick_by_bits(uint64_t bits, vec yes, vec no) {
    return simde_mm512_mask_blend_epi8(bits, no, yes);
}

/* A bit for each lane where a > b. */
INLINE uint64_t greater8(vec a, vec b) {
    return simde_mm512_cmpgt_epi8_mask(a, b);
}

INLINE uint64_t greater32(vec a, vec b) {
    return simde_mm512_cmpgt_epi32_mask(a, b);
}

/* The 16-bit lanes of `a` and then of `b`, saturated to bytes. */
INLINE vec narrow16(vec a, vec b) {
    return simde_mm512_permutexvar_epi64(simde_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0),
                                         simde_mm512_packs_epi16(a, b));
}

INLINE simde__m256i fold_halves(vec a) {
    return simde_mm256_add_epi64(simde_mm512_castsi512_si256(a),
                                 simde_mm512_extracti64x4_epi64(a, 1));
}

/* The sum of the 64-bit lanes: of one vector, and of each of four. */
INLINE int64_t total(vec a) {
    return total_of_256(fold_halves(a));
}

INLINE void total4(int64_t *out, vec a, vec b, vec c, vec d) {
    vec ab = fold_lanes(a, b), cd = fold_lanes(c, d);
    vec even = simde_mm512_set_epi64(13, 12, 5, 4, 9, 8, 1, 0);
    vec odd = simde_mm512_set_epi64(15, 14, 7, 6, 11, 10, 3, 2);
    simde_mm256_storeu_si256(out, fold_halves(add64(simde_mm512_permutex2var_epi64(ab, even, cd),
                                                    simde_mm512_permutex2var_epi64(ab, odd, cd))));
}
