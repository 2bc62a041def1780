/* Whole stages of the method, as benchmarks. Retraining is sequential, so on several threads each
 * runs an epoch or a trial of its own, as a search does. The other stages share their work out. */
#ifndef HDLAB_BENCH_STAGES_H
#define HDLAB_BENCH_STAGES_H

#include "bench/plan.h"
#include "data/split.h"

struct stages {
    const struct split *data;
    struct split sample; /* a little of the data, which even the scalar tier does quickly */
    size_t memory;
    struct rig *rigs; /* the one that was prepared last, and then the others */
};

/* Starts from {0}. The data must outlive the stages. */
bool stages_init(struct stages *stages, const struct split *data, size_t memory,
                 struct error *error);
void stages_free(struct stages *stages);

/* Finds whether the stage gives on the sample what the scalar tier gives on one thread. */
bool stage_verify(const struct stages *stages, const struct benchmark *benchmark, bool *agrees,
                  struct error *error);

/* What comes before each timed run, which also sets benchmark->items; and that run. */
bool stage_prepare(struct stages *stages, struct benchmark *benchmark, struct error *error);
bool stage_run(struct stages *stages, const struct benchmark *benchmark, struct error *error);

#endif
