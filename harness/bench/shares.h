/* How near a kernel comes to the ceiling that binds it. docs/benchmarks.md states the model. */
#ifndef HDLAB_BENCH_SHARES_H
#define HDLAB_BENCH_SHARES_H

#include "bench/plan.h"

struct share {
    double value;      /* the least time possible over the time taken; 0 if a ceiling is missing */
    const char *bound; /* load, store, stream, logic or multiply */
};

/* From the fastest repetitions of both, which a busy neighbour disturbs least. */
struct share share_of_ceiling(const struct plan *plan, const struct benchmark *kernel);

#endif
