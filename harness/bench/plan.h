/* The list of benchmarks for a machine. Making it allocates no operands and runs nothing. */
#ifndef HDLAB_BENCH_PLAN_H
#define HDLAB_BENCH_PLAN_H

#include "base/topology.h"
#include "bench/variants.h"
#include "hdc/arch.h"

/* Where a working set is meant to stay. LEVEL_NONE is one set of operands, used again and again. */
enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVELS, LEVEL_NONE = LEVELS };

enum stage {
    STAGE_ENCODE,
    STAGE_TRAIN,
    STAGE_EPOCH,
    STAGE_PREDICT,
    STAGE_TRIAL,
    STAGE_PLAIN,
    STAGES
};

enum benchmark_kind { KIND_KERNEL, KIND_STAGE, KIND_TRAFFIC, KIND_OPERATION };

struct benchmark {
    char name[96]; /* SUBJECT/VARIANT/DIM[/DETAIL][/PLACEMENT] */
    enum benchmark_kind kind;
    const char *subject;
    const char *detail; /* a level or a hard architecture; may be NULL */
    const struct variant *variant;
    const struct placement *placement;
    size_t dim;
    int repetitions;

    const struct kernel_entry *kernel; /* of KIND_KERNEL */
    int which;                         /* of the others: the stage, traffic or operation */
    enum level level;
    size_t working_set; /* bytes for each thread */
    struct arch arch;   /* of KIND_STAGE */

    /* Filled in as it runs. */
    bool verified, unpinned;
    size_t turns;   /* how often it has been prepared */
    double items;   /* of one iteration, all threads together */
    double fastest; /* nanoseconds an iteration */
};

struct plan_request {
    struct compute compute;
    const char *filter;      /* an extended regular expression, or NULL */
    const char *placement;   /* NULL for all */
    const struct arch *arch; /* NULL for the default, and then the hard ones too */
    size_t dim;              /* 0 for the usual ones */
    int repetitions;         /* 0 for the usual number */
    bool full, only_chosen_tier, only_stages;
    bool ceilings; /* add the ceilings that the filtered kernels need */
};

struct plan {
    const struct topology *topology;
    struct variant variants[MAX_VARIANTS];
    size_t variant_count;
    struct benchmark *benchmarks;
    size_t count, capacity;
};

/* A filter that selects nothing from the default list selects from the full one. Release
 * plan->benchmarks with free(), even if this fails. */
bool plan_make(const struct plan_request *request, const struct topology *topology,
               struct plan *plan, struct error *error);

/* The bytes for each of a placement's threads that stay at that level; 0 if it has no such. */
size_t level_bytes(const struct placement *placement, enum level level);

/* The level whose ceilings bound a kernel. */
enum level benchmark_level(const struct benchmark *benchmark);

#endif
