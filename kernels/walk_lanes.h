/* Each tier's vector of doubles, and the operations on it that C's operators lack. */
#ifndef HDLAB_KERNELS_WALK_LANES_H
#define HDLAB_KERNELS_WALK_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(TIER_IS_avx512) || defined(TIER_IS_avx512bw)
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/sqrt.h>
#define WALK_LANES 8
typedef simde__m512d walk_native;
#elif defined(TIER_IS_avx2)
#include <simde/x86/avx.h>
#define WALK_LANES 4
typedef simde__m256d walk_native;
#else
#include <simde/arm/neon/types.h>
#define WALK_LANES 2
typedef simde_float64x2_t walk_native;
#endif

typedef double walk_vector __attribute__((vector_size(8 * WALK_LANES)));
typedef uint64_t walk_bits __attribute__((vector_size(8 * WALK_LANES)));

union walk_view {
    walk_vector lanes;
    walk_native native;
};

#define WALK_NATIVE(vector) ((union walk_view){.lanes = (vector)}.native)
#define WALK_MIX __builtin_shufflevector

#if WALK_LANES == 8

static inline walk_vector walk_root(walk_vector x) {
    return (union walk_view){.native = simde_mm512_sqrt_pd(WALK_NATIVE(x))}.lanes;
}

static inline bool walk_any_above(walk_vector x, walk_vector limit) {
    return simde_mm512_cmp_pd_mask(WALK_NATIVE(x), WALK_NATIVE(limit), SIMDE_CMP_GT_OQ) != 0;
}

static inline void walk_transpose(walk_vector *v) {
    walk_vector pairs[8], quads[8];
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = WALK_MIX(v[i], v[i + 1], 0, 8, 2, 10, 4, 12, 6, 14);
        pairs[i + 1] = WALK_MIX(v[i], v[i + 1], 1, 9, 3, 11, 5, 13, 7, 15);
    }
    for (int half = 0; half < 8; half += 4) {
        for (int i = half; i < half + 2; i++) {
            quads[i] = WALK_MIX(pairs[i], pairs[i + 2], 0, 1, 4, 5, 8, 9, 12, 13);
            quads[i + 2] = WALK_MIX(pairs[i], pairs[i + 2], 2, 3, 6, 7, 10, 11, 14, 15);
        }
    }
    for (int i = 0; i < 4; i++) {
        v[i] = WALK_MIX(quads[i], quads[i + 4], 0, 1, 4, 5, 8, 9, 12, 13);
        v[i + 4] = WALK_MIX(quads[i], quads[i + 4], 2, 3, 6, 7, 10, 11, 14, 15);
    }
}

#elif WALK_LANES == 4

static inline walk_vector walk_root(walk_vector x) {
    return (union walk_view){.native = simde_mm256_sqrt_pd(WALK_NATIVE(x))}.lanes;
}

static inline bool walk_any_above(walk_vector x, walk_vector limit) {
    return simde_mm256_movemask_pd(WALK_NATIVE((walk_vector)(x > limit))) != 0;
}

static inline void walk_transpose(walk_vector *v) {
    walk_vector pairs[4];
    for (int i = 0; i < 4; i += 2) {
        pairs[i] = WALK_MIX(v[i], v[i + 1], 0, 4, 2, 6);
        pairs[i + 1] = WALK_MIX(v[i], v[i + 1], 1, 5, 3, 7);
    }
    for (int i = 0; i < 2; i++) {
        v[i] = WALK_MIX(pairs[i], pairs[i + 2], 0, 1, 4, 5);
        v[i + 2] = WALK_MIX(pairs[i], pairs[i + 2], 2, 3, 6, 7);
    }
}

#else

/* Without errno to set, compilers can make one instruction of the two. */
static inline walk_vector walk_root(walk_vector x) {
    return (walk_vector){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
}

static inline bool walk_any_above(walk_vector x, walk_vector limit) {
    walk_bits above = (walk_bits)(x > limit);
    return (above[0] | above[1]) != 0;
}

static inline void walk_transpose(walk_vector *v) {
    walk_vector first = WALK_MIX(v[0], v[1], 0, 2);
    v[1] = WALK_MIX(v[0], v[1], 1, 3);
    v[0] = first;
}

#endif

static inline walk_vector walk_load(const double *from) {
    walk_vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void walk_store(double *to, walk_vector vector) {
    memcpy(to, &vector, sizeof vector);
}

/* `value` in the lanes where x > limit, and 0 in the others. */
static inline walk_vector walk_where_above(walk_vector x, double limit, walk_vector value) {
    return (walk_vector)((walk_bits)(x > limit) & (walk_bits)value);
}

#endif
