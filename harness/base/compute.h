/* What a piece of work may use. None of it changes a result. */
#ifndef HDLAB_BASE_COMPUTE_H
#define HDLAB_BASE_COMPUTE_H

#include "base/error.h"
#include "kernels/kernels.h"

#include <stddef.h>

enum { MAX_THREADS = 1024 };

struct compute {
    const struct kernels *kernels;
    int threads;   /* at least 1 */
    size_t memory; /* bytes for the stores of encoded samples, all threads together */
};

/* The best tier, every core that this process may use, and half of the memory that it may use. */
struct compute compute_default(void);

/* Picks a tier by name. One that this CPU or OS lacks is refused, with the missing feature. */
bool compute_select_tier(struct compute *compute, const char *name, struct error *error);

/* These two respect the affinity mask, resource limits and control groups. */
int usable_cores(void);
size_t usable_memory(void);

/* Seconds on a monotonic clock. */
double clock_seconds(void);

#endif
