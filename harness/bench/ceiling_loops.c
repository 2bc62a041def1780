/* These use the compiler's own intrinsics, since a ceiling must never be an emulation. */
#include "bench/ceilings.h"

#if defined(TIER_IS_avx512) || defined(TIER_IS_avx512bw)
#include <immintrin.h>
typedef __m512i vector;
#define IN_REGISTER "+v"
#define INTRINSIC(name) _mm512_##name
enum { CHAINS = 20 };
#elif defined(TIER_IS_avx2)
#include <immintrin.h>
typedef __m256i vector;
#define IN_REGISTER "+x"
#define INTRINSIC(name) _mm256_##name
enum { CHAINS = 12 };
#elif defined(TIER_IS_neon) || defined(TIER_IS_neondot)
#include <arm_neon.h>
typedef int32x4_t vector;
#define IN_REGISTER "+w"
enum { CHAINS = 20 };
#else
#error "compile this with the flags of a tier"
#endif

/* The compiler must have the value in a register here, and knows nothing of it afterwards. */
#define OPAQUE(value) __asm__ volatile("" : IN_REGISTER(value))

/* Each step advances one of CHAINS independent totals, enough to hide any latency. */
static inline vector logic_step(vector total, vector a, vector b) {
    (void)b;
    return total ^ a;
}

/* The carry is the total, and the sum is merely computed. */
static inline vector adder_step(vector total, vector a, vector b) {
#if defined(TIER_IS_avx512) || defined(TIER_IS_avx512bw)
    total = _mm512_ternarylogic_epi64(total, a, b, 0x96);
    OPAQUE(total);
    return _mm512_ternarylogic_epi64(total, a, b, 0xD4);
#else
    vector differ = total ^ a;
    OPAQUE(differ);
    vector sum = differ ^ b;
    OPAQUE(sum);
#if defined(TIER_IS_avx2)
    return (total & a) | (differ & b);
#else
    return vbslq_s32((uint32x4_t)differ, b, total);
#endif
#endif
}

/* Without an instruction for it, the cheapest count is Harley and Seal's: an adder a vector. */
static inline vector popcount_step(vector total, vector a, vector b) {
#if defined(TIER_IS_avx512)
    (void)b;
    return total + _mm512_popcnt_epi64(a);
#elif defined(INTRINSIC)
    return adder_step(total, a, b);
#else
    (void)b;
    return (vector)vaddq_u8((uint8x16_t)total, vcntq_u8((uint8x16_t)a));
#endif
}

static inline vector dot_i16_step(vector total, vector a, vector b) {
#if defined(TIER_IS_avx512)
    return _mm512_dpwssd_epi32(total, a, b);
#elif defined(INTRINSIC)
    return INTRINSIC(add_epi32)(total, INTRINSIC(madd_epi16)(a, b));
#else
    total = vmlal_s16(total, vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return vmlal_high_s16(total, (int16x8_t)a, (int16x8_t)b);
#endif
}

/* x86's older byte multiplication saturates, so exact products take two of 16 bits. */
static inline vector dot_i8_step(vector total, vector a, vector b) {
#if defined(TIER_IS_avx512)
    return _mm512_dpbusd_epi32(total, a, b);
#elif defined(INTRINSIC)
    total = dot_i16_step(total, a, b);
    OPAQUE(total);
    return dot_i16_step(total, a, a);
#elif defined(TIER_IS_neondot)
    return vdotq_s32(total, (int8x16_t)a, (int8x16_t)b);
#else
    total = vpadalq_s16(total, vmull_s8(vget_low_s8((int8x16_t)a), vget_low_s8((int8x16_t)b)));
    return vpadalq_s16(total, vmull_high_s8((int8x16_t)a, (int8x16_t)b));
#endif
}

static inline __attribute__((always_inline)) void repeat(vector (*step)(vector, vector, vector),
                                                         size_t rounds) {
    vector totals[CHAINS] = {0}, a = {1}, b = {2};
    OPAQUE(b);
    for (size_t i = 0; i < rounds * (ROUND_BYTES / sizeof(vector) / CHAINS); i++) {
#pragma GCC unroll 20
        for (size_t chain = 0; chain < CHAINS; chain++) {
            OPAQUE(a);
            vector total = step(totals[chain], a, b);
            OPAQUE(total);
            totals[chain] = total;
        }
    }
}

static void logic(size_t rounds) {
    repeat(logic_step, rounds);
}

static void adder(size_t rounds) {
    repeat(adder_step, rounds);
}

static void popcount(size_t rounds) {
    repeat(popcount_step, rounds);
}

static void dot_i8(size_t rounds) {
    repeat(dot_i8_step, rounds);
}

static void dot_i16(size_t rounds) {
    repeat(dot_i16_step, rounds);
}

static inline __attribute__((always_inline)) void sweep(const volatile vector *memory, size_t bytes,
                                                        size_t passes, size_t streams) {
    size_t length = bytes / sizeof(vector) / streams;
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t start = 0; start < length; start += 8) {
#pragma GCC unroll 4
            for (size_t lane = 0; lane < streams; lane++) {
                const volatile vector *at = memory + lane * length + start;
                __asm__("" : "+r"(at)); /* or each load gets an address register of its own */
#pragma GCC unroll 8
                for (size_t i = 0; i < 8; i++) {
                    vector value = at[i];
                    OPAQUE(value);
                }
            }
        }
    }
}

static void load(void *memory, size_t bytes, size_t passes) {
    sweep(memory, bytes, passes, 1);
}

static void load4(void *memory, size_t bytes, size_t passes) {
    sweep(memory, bytes, passes, 4);
}

static void store(void *memory, size_t bytes, size_t passes) {
    volatile vector *out = memory;
    vector value = {1};
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t start = 0; start < bytes / sizeof(vector); start += 8) {
#pragma GCC unroll 8
            for (size_t i = 0; i < 8; i++)
                out[start + i] = value;
        }
    }
}

static void stream(void *memory, size_t bytes, size_t passes) {
    size_t length = bytes / sizeof(vector) / 3;
    volatile vector *out = memory, *a = out + length, *b = a + length;
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t start = 0; start < length; start += 8) {
            vector values[8];
#pragma GCC unroll 8
            for (size_t i = 0; i < 8; i++)
                values[i] = a[start + i] ^ b[start + i];
#pragma GCC unroll 8
            for (size_t i = 0; i < 8; i++)
                out[start + i] = values[i];
        }
    }
}

#define LOOPS_NAMED(tier) tier##_ceiling_loops
#define LOOPS_OF(tier) LOOPS_NAMED(tier)
const struct ceiling_loops LOOPS_OF(TIER) = {{load, load4, store, stream},
                                             {logic, adder, popcount, dot_i8, dot_i16}};
