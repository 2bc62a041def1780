/* The result of one trained method, in the one shape that tables read (docs/results.md). */
#ifndef HDLAB_SEARCH_RESULT_H
#define HDLAB_SEARCH_RESULT_H

#include "base/json.h"
#include "data/split.h"

#define RESULT_FORMAT "hdlab-result"
enum { RESULT_VERSION = 1 };

/* The samples whose predictions a result keeps: the test part, else the validation part. */
const struct corpus *result_scored_part(const struct split *split);

/* All but the outcomes. Returns a new reference. */
json_t *result_create(const char *method, const char *settings, uint64_t seed,
                      const struct split *split);

/* What one model scored, NAN for a part that is absent, and what it predicted. */
struct outcome_scores {
    double valid, test;
    uint32_t *classes; /* of result_scored_part() */
    double *scores;    /* NULL unless there are two classes */
};

/* Adds an outcome under "held_out" or "paper", and returns it. */
json_t *result_add_outcome(json_t *result, const char *protocol,
                           const struct outcome_scores *outcome, const struct split *split);

#endif
