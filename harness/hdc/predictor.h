/* Applies a model to samples. A predictor keeps the tables and buffers that make many calls cheap,
 * and serves one caller at a time; any number of predictors may share a model. */
#ifndef HDLAB_HDC_PREDICTOR_H
#define HDLAB_HDC_PREDICTOR_H

#include "base/compute.h"
#include "hdc/model.h"

struct predictor;

/* The caller provides the arrays, with a row for each sample. Any may be NULL. */
struct predictions {
    uint32_t *classes;
    double *similarities;  /* class_count for each sample */
    double *scores;        /* of a two-class model: the difference that ROC-AUC ranks by */
    size_t unknown_tokens; /* set to the number of tokens that training never saw */
};

/* The model must outlive the predictor. */
struct predictor *predictor_create(const struct model *model, const struct compute *compute,
                                   struct error *error);
void predictor_free(struct predictor *predictor);

/* Uses all of the predictor's threads. The samples' labels are not read. */
bool predictor_run(struct predictor *predictor, const struct corpus *samples,
                   struct predictions *predictions, struct error *error);

/* Writes each sample's encoded vector, as a row of arch.dim. Every element fits: see the limits. */
bool predictor_encode(struct predictor *predictor, const struct corpus *samples, int32_t *vectors,
                      struct error *error);

#endif
