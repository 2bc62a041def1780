/* Primitives for NEON: the tiers `neondot`, with the dot-product instructions, and `neon`, without.
 * Their meanings are given in avx512.h and x86.h. */
#include <simde/arm/neon.h>

/* One type for all lane widths, as on x86; the casts cost nothing. */
typedef simde_int8x16_t vec;
#define U8(a) simde_vreinterpretq_u8_s8(a)
#define S16(a) simde_vreinterpretq_s16_s8(a)
#define S32(a) simde_vreinterpretq_s32_s8(a)
#define U32(a) simde_vreinterpretq_u32_s8(a)
#define S64(a) simde_vreinterpretq_s64_s8(a)
#define U64(a) simde_vreinterpretq_u64_s8(a)
#define FROM(lanes, a) simde_vreinterpretq_s8_##lanes(a)

enum { VEC_BYTES = 16, DOT_TILE_A = 4, DOT_TILE_B = 5 };

/* clang-format off */
INLINE vec load(const void *from) { return simde_vld1q_s8(from); }
INLINE void store(void *to, vec a) { simde_vst1q_s8(to, a); }
INLINE vec load_widened(const void *from) { return FROM(s16, simde_vmovl_s8(simde_vld1_s8(from))); }

INLINE vec splat8(int value) { return simde_vdupq_n_s8((int8_t)value); }
INLINE vec splat16(int value) { return FROM(s16, simde_vdupq_n_s16((int16_t)value)); }
INLINE vec splat32(int32_t value) { return FROM(s32, simde_vdupq_n_s32(value)); }

INLINE vec bit_xor(vec a, vec b) { return simde_veorq_s8(a, b); }
INLINE vec bit_and(vec a, vec b) { return simde_vandq_s8(a, b); }
INLINE vec bit_or(vec a, vec b) { return simde_vorrq_s8(a, b); }
INLINE vec bit_select(vec mask, vec a, vec b) { return simde_vbslq_s8(U8(mask), a, b); }

INLINE vec sub8(vec a, vec b) { return simde_vsubq_s8(a, b); }
INLINE vec multiply8(vec a, vec b) { return simde_vmulq_s8(a, b); }
INLINE vec add8_saturating(vec a, vec b) { return simde_vqaddq_s8(a, b); }
INLINE vec negate8_saturating(vec a) { return simde_vqnegq_s8(a); }
INLINE vec min8(vec a, vec b) { return simde_vminq_s8(a, b); }
INLINE vec max8(vec a, vec b) { return simde_vmaxq_s8(a, b); }

INLINE vec add16(vec a, vec b) { return FROM(s16, simde_vaddq_s16(S16(a), S16(b))); }
INLINE vec add16_saturating(vec a, vec b) { return FROM(s16, simde_vqaddq_s16(S16(a), S16(b))); }
INLINE vec multiply16(vec a, vec b) { return FROM(s16, simde_vmulq_s16(S16(a), S16(b))); }
INLINE vec max16(vec a, vec b) { return FROM(s16, simde_vmaxq_s16(S16(a), S16(b))); }

INLINE vec add32(vec a, vec b) { return FROM(u32, simde_vaddq_u32(U32(a), U32(b))); }
INLINE vec add64(vec a, vec b) { return FROM(u64, simde_vaddq_u64(U64(a), U64(b))); }
INLINE vec add_pairs32(vec a) { return FROM(u64, simde_vpaddlq_u32(U32(a))); }
/* clang-format on */

INLINE vec shift_left(vec a, unsigned bits) {
    return FROM(u64, simde_vshlq_u64(U64(a), simde_vdupq_n_s64(bits)));
}

INLINE vec shift_right(vec a, unsigned bits) {
    return FROM(u64, simde_vshlq_u64(U64(a), simde_vdupq_n_s64(-(int64_t)bits)));
}

/* Where `a` and `b` differ the old sum is the carry, and elsewhere either of them is. */
INLINE vec carry_of(vec *sum, vec a, vec b) {
    vec either = bit_xor(a, b), carry = bit_select(either, *sum, a);
    *sum = bit_xor(*sum, either);
    return carry;
}

typedef simde_int32x4_t sums32;

INLINE sums32 dot16(sums32 sums, vec a, vec b) {
    sums = simde_vmlal_s16(sums, simde_vget_low_s16(S16(a)), simde_vget_low_s16(S16(b)));
    return simde_vmlal_high_s16(sums, S16(a), S16(b));
}

enum { DOT8_STEP = VEC_BYTES, DOT8_BIAS = 0 };
/* clang-format off */
INLINE vec dot8_left(const void *bytes) { return load(bytes); }
INLINE vec dot8_right(const void *bytes) { return load(bytes); }
INLINE vec dot8_ones(void) { return splat8(1); }
/* clang-format on */

INLINE sums32 dot8(sums32 sums, vec left, vec right) {
#ifdef TIER_IS_neondot
    return simde_vdotq_s32(sums, left, right);
#else
    simde_int16x8_t low = simde_vmull_s8(simde_vget_low_s8(left), simde_vget_low_s8(right));
    simde_int16x8_t high = simde_vmull_high_s8(left, right);
    return simde_vpadalq_s16(simde_vpadalq_s16(sums, low), high);
#endif
}

#define HAS_POPCOUNT

/* Counting bytes is cheap here, so an adder would only add work. A step adds at most 32 to a 16-bit
 * lane, which HAMMING_PART allows for. */
struct distance {
    simde_uint16x8_t counts;
};

INLINE struct distance distance_step(struct distance so_far, vec a0, vec b0, vec a1, vec b1) {
    simde_uint8x16_t both =
        simde_vaddq_u8(simde_vcntq_u8(U8(bit_xor(a0, b0))), simde_vcntq_u8(U8(bit_xor(a1, b1))));
    return (struct distance){simde_vpadalq_u8(so_far.counts, both)};
}

INLINE vec distance_lanes(struct distance distance) {
    return add_pairs32(FROM(u32, simde_vpaddlq_u16(distance.counts)));
}

INLINE vec pick_if_negative(vec test, vec yes, vec no) {
    return simde_vbslq_s8(simde_vcltzq_s8(test), yes, no);
}

/* Byte i holds bit i % 8. */
INLINE simde_uint8x16_t own_bits(void) {
    return simde_vreinterpretq_u8_u64(simde_vdupq_n_u64(0x8040201008040201));
}

INLINE vec pick_by_bits(uint64_t bits, vec yes, vec no) {
    simde_uint8x16_t spread =
        simde_vcombine_u8(simde_vdup_n_u8((uint8_t)bits), simde_vdup_n_u8((uint8_t)(bits >> 8)));
    return simde_vbslq_s8(simde_vtstq_u8(spread, own_bits()), yes, no);
}

INLINE uint64_t greater8(vec a, vec b) {
    simde_uint8x16_t bits = simde_vandq_u8(simde_vcgtq_s8(a, b), own_bits());
    for (int fold = 0; fold < 3; fold++)
        bits = simde_vpaddq_u8(bits, bits);
    return simde_vgetq_lane_u16(simde_vreinterpretq_u16_u8(bits), 0);
}

INLINE uint64_t greater32(vec a, vec b) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return simde_vaddvq_u32(
        simde_vandq_u32(simde_vcgtq_s32(S32(a), S32(b)), simde_vld1q_u32(bits)));
}

INLINE vec narrow16(vec a, vec b) {
    return simde_vqmovn_high_s16(simde_vqmovn_s16(S16(a)), S16(b));
}

INLINE int64_t total(vec a) {
    return simde_vaddvq_s64(S64(a));
}

INLINE void total4(int64_t *out, vec a, vec b, vec c, vec d) {
    simde_vst1q_s64(out, simde_vpaddq_s64(S64(a), S64(b)));
    simde_vst1q_s64(out + 2, simde_vpaddq_s64(S64(c), S64(d)));
}
