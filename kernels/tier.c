/* One vector tier: its primitives, then the algorithms, which are written once for all tiers.
 *
 * The build compiles this file once for each tier, with TIER, TIER_IS_name and the tier's flags. */
#include "kernels/kernels.h"

#include <assert.h>
#include <string.h>

/* Algorithms are specialised by inlining them with constant arguments. The portable builds only
 * check results, and would take minutes to compile that way. */
#ifdef SIMDE_NO_NATIVE
#define INLINE static __attribute__((noinline, unused))
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* Running sums of products have a type of their own, `sums32`. Held as `vec`, whose lanes differ,
 * gcc 12 would copy or spill each of them on every turn of a loop. */
#if defined(TIER_IS_avx512) || defined(TIER_IS_avx512bw)
#include "kernels/isa/avx512.h"
#elif defined(TIER_IS_avx2)
#include "kernels/isa/avx2.h"
#elif defined(TIER_IS_neon) || defined(TIER_IS_neondot)
#include "kernels/isa/neon.h"
#else
#error "TIER_IS_name must name a tier"
#endif

#include "kernels/common.h"

#include "kernels/bind.h"
#include "kernels/bundle.h"
#include "kernels/dot.h"
#include "kernels/encode.h"
#include "kernels/hamming.h"
#include "kernels/loops.h"
#include "kernels/update.h"
#include "kernels/walk.h"

DEFINE_KERNELS(TIER);
