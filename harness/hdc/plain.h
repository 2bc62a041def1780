/* The method, stated plainly: one element and one sample at a time, with no kernel and no shortcut.
 * The tests hold hdc/trainer.h and hdc/predictor.h to it. It is thousands of times slower. */
#ifndef HDLAB_HDC_PLAIN_H
#define HDLAB_HDC_PLAIN_H

#include "hdc/trainer.h"

/* A vector with its midpoint, which may be a half and so is kept doubled. */
struct plain_vector {
    int64_t *elements;
    int64_t twice_midpoint;
};

struct plain {
    struct training training;
    size_t vocabulary_size;
    uint32_t *vocabulary;
    int8_t *items; /* the base vectors: the vocabulary's, then the unknown token's */
    struct plain_vector *samples, *sums, *totals, *resultants, query;
    int64_t summed_epochs;
    uint32_t *order;
    size_t visits;
    double *ranks;
};

bool plain_start(struct plain *plain, const struct training *training, struct error *error);
void plain_free(struct plain *plain);

/* Returns the number of updates. */
size_t plain_epoch(struct plain *plain);

/* Returns the class. It leaves the encoded vector in `query`, and the model in `resultants`. */
uint32_t plain_predict(struct plain *plain, const uint32_t *tokens, size_t length,
                       double *similarities);

#endif
