#include "kernels/kernels.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#endif

enum feature {
    AVX2,
    POPCNT,
    AVX512F,
    AVX512BW,
    AVX512VL,
    AVX512DQ,
    VPOPCNTDQ,
    VNNI,
    NEON,
    DOTPROD
};

static const char *const feature_names[] = {"avx2",     "popcnt",   "avx512f",         "avx512bw",
                                            "avx512vl", "avx512dq", "avx512vpopcntdq", "avx512vnni",
                                            "neon",     "dotprod"};

enum {
    NEEDS_AVX2 = 1 << AVX2 | 1 << POPCNT,
    NEEDS_AVX512BW = NEEDS_AVX2 | 1 << AVX512F | 1 << AVX512BW | 1 << AVX512VL | 1 << AVX512DQ,
    NEEDS_AVX512 = NEEDS_AVX512BW | 1 << VPOPCNTDQ | 1 << VNNI,
};

extern const struct kernels avx2_kernels, avx512bw_kernels, avx512_kernels;
extern const struct kernels neon_kernels, neondot_kernels;

#if defined(__x86_64__)
#define X86(kernels) &(kernels)
#define ARM(kernels) NULL

/* The compiler's runtime also asks XGETBV whether the OS saves the wide registers, so a feature
 * that CPUID lists but a hypervisor or kernel has switched off counts as absent. */
static unsigned present_features(void) {
    __builtin_cpu_init();
#define HAS(name, feature) (__builtin_cpu_supports(name) ? 1U << (feature) : 0)
    return HAS("avx2", AVX2) | HAS("popcnt", POPCNT) | HAS("avx512f", AVX512F) |
           HAS("avx512bw", AVX512BW) | HAS("avx512vl", AVX512VL) | HAS("avx512dq", AVX512DQ) |
           HAS("avx512vpopcntdq", VPOPCNTDQ) | HAS("avx512vnni", VNNI);
}
#elif defined(__aarch64__)
#define X86(kernels) NULL
#define ARM(kernels) &(kernels)

static unsigned present_features(void) {
    int dot_product = 0;
#if defined(__linux__)
    dot_product = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#elif defined(__APPLE__)
    size_t size = sizeof dot_product;
    sysctlbyname("hw.optional.arm.FEAT_DotProd", &dot_product, &size, NULL, 0);
#endif
    return 1U << NEON | (dot_product ? 1U << DOTPROD : 0);
}
#else
#define X86(kernels) NULL
#define ARM(kernels) NULL

static unsigned present_features(void) {
    return 0;
}
#endif

const struct tier kernel_tiers[] = {
    {"scalar", &scalar_kernels, 0},
    {"avx2", X86(avx2_kernels), NEEDS_AVX2},
    {"avx512bw", X86(avx512bw_kernels), NEEDS_AVX512BW},
    {"avx512", X86(avx512_kernels), NEEDS_AVX512},
    {"neon", ARM(neon_kernels), 1 << NEON},
    {"neondot", ARM(neondot_kernels), 1 << NEON | 1 << DOTPROD},
    {0},
};

const char *tier_missing_feature(const struct tier *tier) {
    unsigned missing = tier->features & ~present_features();
    /* Name the feature that the tier is known by, rather than one that it merely builds on. */
    if (missing & 1U << AVX512F)
        return feature_names[AVX512F];
    return missing ? feature_names[__builtin_ctz(missing)] : NULL;
}

const struct kernels *kernels_best(void) {
    const struct kernels *best = &scalar_kernels;
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (!tier_missing_feature(tier))
            best = tier->kernels;
    }
    return best;
}
