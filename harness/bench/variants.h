/* What there is to time on this machine: the kernels, and the builds of them. */
#ifndef HDLAB_BENCH_VARIANTS_H
#define HDLAB_BENCH_VARIANTS_H

#include "bench/ceilings.h"

enum variant_kind {
    VARIANT_TIER, /* an entry of the dispatch table */
    VARIANT_AUTO, /* the reference, as the compiler vectorises it for a tier */
    VARIANT_API,  /* the chosen tier, through the public functions */
};

struct variant {
    const struct kernels *kernels; /* whose name is the variant's */
    enum variant_kind kind;
    const struct kernels *tier;        /* the tier whose instructions it uses */
    const struct ceiling_loops *loops; /* NULL for the scalar tier */
};

enum { MAX_VARIANTS = 16 };

/* Those that this CPU runs. Also makes the public functions use `chosen`. */
size_t variants_list(const struct kernels *chosen, struct variant variants[MAX_VARIANTS]);

struct kernel_entry {
    const char *name;
    const struct kernel_case *test;
    size_t offset; /* in struct kernels */
};

/* Every kernel of KERNEL_LIST, and then {0}. */
extern const struct kernel_entry kernel_entries[];

/* The public interface has only some of the kernels. */
bool variant_has(const struct variant *variant, const struct kernel_entry *kernel);

#endif
