/* Runs a plan, and writes its record. */
#ifndef HDLAB_BENCH_SUITE_H
#define HDLAB_BENCH_SUITE_H

#include "bench/plan.h"
#include "data/split.h"

#include <jansson.h>

struct suite_settings {
    struct compute compute;
    const struct split *data; /* for the stages; NULL if the plan has none */
    bool made_up_data;
    double min_seconds; /* of a repetition */
    bool quiet;
};

/* Returns the record, or NULL. `mismatch` tells a wrong answer from other failures. */
json_t *suite_run(struct plan *plan, const struct suite_settings *settings, bool *mismatch,
                  struct error *error);

#endif
