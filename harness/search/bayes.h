/* A baseline: multinomial naive Bayes on n-grams of tokens. */
#ifndef HDLAB_SEARCH_BAYES_H
#define HDLAB_SEARCH_BAYES_H

#include "base/compute.h"
#include "data/split.h"

#include <jansson.h>

enum { MAX_BAYES_GRAM = 16 };

struct bayes_plan {
    size_t longest;             /* tries the lengths 1 .. longest */
    uint64_t seed;              /* of the split, for the record */
    const struct corpus *whole; /* what the model to be tested learns from */
};

/* Chooses the length and the smoothing on the validation part, which must exist, and returns a
 * result (search/result.h). Of equal settings, the shortest and then the smoothest counts. */
json_t *bayes_run(const struct bayes_plan *plan, const struct split *split,
                  const struct compute *compute, struct error *error);

#endif
