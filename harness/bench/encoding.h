/* The encoder alone, and the plain loop that the trainer is measured against. */
#ifndef HDLAB_BENCH_ENCODING_H
#define HDLAB_BENCH_ENCODING_H

#include "data/split.h"
#include "hdc/encoder.h"

enum { TRIAL_EPOCHS = 10, TRIAL_SEED = 1 };

/* Start from {0}, and reuse it. */
struct encoding {
    struct item_memory items;
    uint32_t *vocabulary;
    struct encoding_thread *threads;
    int thread_count;
    struct buffer rows, vectors; /* the plain loop's store of samples */
};

/* Makes the item memory for the training samples. The thread count must stay the same. */
bool encoding_start(struct encoding *encoding, const struct arch *arch, const struct corpus *train,
                    const struct compute *compute, struct error *error);
void encoding_free(struct encoding *encoding);

/* Encodes all samples, and keeps none. Unless NULL, `checksum` gets one of their vectors. */
bool encoding_run(struct encoding *encoding, const struct corpus *samples, uint64_t *checksum,
                  struct error *error);

/* A trial of the default architecture on the same kernels, with no batches and no skipping: one
 * sample at a time against every class. Gives each epoch's updates, and data->valid's classes. */
bool plain_trial(struct encoding *encoding, const struct split *data, size_t updates[TRIAL_EPOCHS],
                 uint32_t *classes, struct error *error);

#endif
