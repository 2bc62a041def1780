#include "bench/variants.h"

#include "hdlab.h"

#include <string.h>

const struct kernel_entry kernel_entries[] = {
#define ENTRY(result, name, parameters) {#name, &name##_case, offsetof(struct kernels, name)},
    KERNEL_LIST(ENTRY)
#undef ENTRY
        {0}};

#if defined(__x86_64__)
#define VECTOR_TIERS(X) X(avx2) X(avx512bw) X(avx512)
#elif defined(__aarch64__)
#define VECTOR_TIERS(X) X(neon) X(neondot)
#else
#define VECTOR_TIERS(X)
#endif

#define DECLARE(tier)                                                                              \
    extern const struct kernels auto_##tier##_kernels;                                             \
    extern const struct ceiling_loops tier##_ceiling_loops;
VECTOR_TIERS(DECLARE)

static const struct companion {
    const char *tier;
    const struct kernels *vectorised;
    const struct ceiling_loops *loops;
} companions[] = {
#define COMPANION(tier) {#tier, &auto_##tier##_kernels, &tier##_ceiling_loops},
    VECTOR_TIERS(COMPANION){0}};

#define PUBLIC(name) .name = hdlab_##name
static const struct kernels api_kernels = {
    "api",
    PUBLIC(xor_bits),
    PUBLIC(and_bits),
    PUBLIC(or_bits),
    PUBLIC(mult_bits),
    PUBLIC(xor_i8),
    PUBLIC(and_i8),
    PUBLIC(or_i8),
    PUBLIC(mult_i8),
    PUBLIC(rotate_bits),
    PUBLIC(rotate_i8),
    PUBLIC(majority),
    PUBLIC(bundle_i8),
    PUBLIC(threshold_i8),
    PUBLIC(threshold_i32),
    PUBLIC(unpack_bits),
    PUBLIC(hamming),
    PUBLIC(hamming_many),
    PUBLIC(dot_i8),
    PUBLIC(dot_i8_many),
    PUBLIC(dot_i16_many),
    PUBLIC(update_i16),
};

static const struct companion *companion_of(const struct kernels *tier) {
    const struct companion *companion = companions;
    while (companion->tier && strcmp(companion->tier, tier->name) != 0)
        companion++;
    return companion;
}

size_t variants_list(const struct kernels *chosen, struct variant variants[MAX_VARIANTS]) {
    size_t count = 0;
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (tier_missing_feature(tier))
            continue;
        const struct companion *companion = companion_of(tier->kernels);
        if (companion->vectorised)
            variants[count++] = (struct variant){companion->vectorised, VARIANT_AUTO, tier->kernels,
                                                 companion->loops};
        variants[count++] =
            (struct variant){tier->kernels, VARIANT_TIER, tier->kernels, companion->loops};
    }
    if (hdlab_set_isa(chosen->name, NULL))
        variants[count++] =
            (struct variant){&api_kernels, VARIANT_API, chosen, companion_of(chosen)->loops};
    return count;
}

bool variant_has(const struct variant *variant, const struct kernel_entry *kernel) {
    void (*function)(void);
    memcpy(&function, (const char *)variant->kernels + kernel->offset, sizeof function);
    return function != NULL;
}
