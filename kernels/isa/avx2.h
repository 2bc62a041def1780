/* Primitives for AVX2. Their meanings are given in avx512.h. */
#include <simde/x86/avx2.h>

typedef simde__m256i vec;
#define X86(name) simde_mm256_##name

/* The tiles are as large as 16 registers allow. */
enum { VEC_BYTES = 32, DOT_TILE_A = 2, DOT_TILE_B = 5 };

/* clang-format off */
INLINE vec load(const void *from) { return simde_mm256_loadu_si256(from); }
INLINE void store(void *to, vec a) { simde_mm256_storeu_si256(to, a); }

INLINE vec bit_xor(vec a, vec b) { return simde_mm256_xor_si256(a, b); }
INLINE vec bit_and(vec a, vec b) { return simde_mm256_and_si256(a, b); }
INLINE vec bit_or(vec a, vec b) { return simde_mm256_or_si256(a, b); }
/* clang-format on */

INLINE vec load_widened(const void *from) {
    return simde_mm256_cvtepi8_epi16(simde_mm_loadu_si128(from));
}

INLINE vec load_repeated16(const void *from) {
    return simde_mm256_broadcastsi128_si256(simde_mm_loadu_si128(from));
}

INLINE vec bit_select(vec mask, vec a, vec b) {
    return bit_xor(bit_and(bit_xor(a, b), mask), b);
}

INLINE vec carry_of(vec *sum, vec a, vec b) {
    vec either = bit_xor(a, b), carry = bit_or(bit_and(a, b), bit_and(either, *sum));
    *sum = bit_xor(*sum, either);
    return carry;
}

#include "kernels/isa/x86.h"

INLINE vec pick_if_negative(vec test, vec yes, vec no) {
    return simde_mm256_blendv_epi8(no, yes, test);
}

INLINE vec pick_by_bits(uint64_t bits, vec yes, vec no) {
    const int64_t each = 0x0101010101010101;
    vec spread = simde_mm256_shuffle_epi8(splat32((int32_t)bits),
                                          simde_mm256_set_epi64x(3 * each, 2 * each, each, 0));
    vec own = simde_mm256_set1_epi64x((int64_t)0x8040201008040201);
    return pick_if_negative(simde_mm256_cmpeq_epi8(bit_and(spread, own), own), yes, no);
}

INLINE uint64_t greater8(vec a, vec b) {
    return (uint32_t)simde_mm256_movemask_epi8(simde_mm256_cmpgt_epi8(a, b));
}

INLINE uint64_t greater32(vec a, vec b) {
    return (uint32_t)simde_mm256_movemask_ps(
        simde_mm256_castsi256_ps(simde_mm256_cmpgt_epi32(a, b)));
}

INLINE vec narrow16(vec a, vec b) {
    return simde_mm256_permute4x64_epi64(simde_mm256_packs_epi16(a, b), 0xD8);
}

INLINE int64_t total(vec a) {
    return total_of_256(a);
}

INLINE void total4(int64_t *out, vec a, vec b, vec c, vec d) {
    vec ab = fold_lanes(a, b), cd = fold_lanes(c, d);
    store(out, add64(simde_mm256_permute2x128_si256(ab, cd, 0x20),
                     simde_mm256_permute2x128_si256(ab, cd, 0x31)));
}
