/* How a model did on labelled samples, and the two ways to print that. */
#ifndef HDLAB_CLI_EVALUATION_H
#define HDLAB_CLI_EVALUATION_H

#include "data/metrics.h"
#include "hdc/predictor.h"

#include <jansson.h>

struct mistake {
    uint32_t truth, predicted;
    size_t count;
};

struct evaluation {
    const struct corpus *samples; /* with the model's classes */
    size_t unknown_tokens;
    double accuracy;
    double roc_auc; /* of two classes; NAN if one has no sample */
    struct class_figures *figures;
    size_t *confusion;        /* NULL if there are too many classes for a matrix */
    struct mistake *mistakes; /* each kind once, the commonest first */
    size_t mistake_count;
};

/* Release the evaluation even after a failure. */
bool evaluate(const struct model *model, const struct corpus *samples,
              const struct compute *compute, struct evaluation *evaluation, struct error *error);
void evaluation_free(struct evaluation *evaluation);

bool evaluation_print(const struct evaluation *evaluation, struct error *error);
json_t *evaluation_json(const struct evaluation *evaluation);

#endif
