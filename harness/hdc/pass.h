/* One pass over a set of samples, in order: an epoch of retraining, or a round of predictions.
 * It scores no more than it must, and in blocks where that is most of the classes. */
#ifndef HDLAB_HDC_PASS_H
#define HDLAB_HDC_PASS_H

#include "hdc/ledger.h"
#include "hdc/store.h"

struct pass {
    struct associative_memory *memory;
    struct store *store;
    struct encoder *encoder;
    struct ledger *ledger; /* with an entry for each visit; NULL to score everything */
    const uint32_t *order; /* the samples to visit; NULL for each in turn */
    size_t visits;

    /* Without `predicted`, the pass retrains. `scores` needs `predicted`, and no ledger. */
    uint32_t *predicted;
    double *scores;

    /* What the pass did. */
    size_t updates;
    size_t cost; /* in ranks of a block */
};

bool pass_run(struct pass *pass, struct error *error);

/* Skipping never repays its upkeep while more than one sample in this many causes an update. */
enum { VISITS_PER_UPDATE_TO_SKIP = 7 };

#endif
