/* The `average` key: a second associative memory that holds the mean of the first over the epochs.
 * Retraining goes on with the first; predictions and the model come from this one. */
#ifndef HDLAB_HDC_AVERAGE_H
#define HDLAB_HDC_AVERAGE_H

#include "hdc/associative_memory.h"

struct average {
    struct associative_memory memory;
    int64_t *totals; /* for each class: A summed over the epochs, and then twice M */
    int64_t epochs;
    bool derived;
};

/* Starts from {0} or from an earlier use. */
bool average_reset(struct average *average, const struct associative_memory *source,
                   struct error *error);
void average_free(struct average *average);

void average_add(struct average *average, const struct associative_memory *source);
struct associative_memory *average_memory(struct average *average);

#endif
