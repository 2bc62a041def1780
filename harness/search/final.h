/* The final training of one architecture, scored after every epoch. */
#ifndef HDLAB_SEARCH_FINAL_H
#define HDLAB_SEARCH_FINAL_H

#include "data/split.h"
#include "hdc/trainer.h"

#include <jansson.h>

struct final_plan {
    struct arch arch;
    uint64_t seed;
    size_t epochs;
    bool quiet;
};

/* Returns a result (search/result.h) with the learning curves and both protocols' outcomes.
 * "held_out" is the best epoch on validation, or the last if there is no validation part. "paper"
 * is the best epoch on the test part, if there is one. Of equal epochs the earliest counts. */
json_t *final_run(const struct final_plan *plan, const struct split *split,
                  const struct compute *compute, struct error *error);

#endif
