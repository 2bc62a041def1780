/* One model, trained to the end and then scored once. */
#ifndef HDLAB_SEARCH_FIT_H
#define HDLAB_SEARCH_FIT_H

#include "base/digest.h"
#include "hdc/trainer.h"

struct fit {
    struct model model;
    size_t updates; /* of all epochs */
    /* The rest is set by fit_score(). */
    double accuracy;
    double roc_auc; /* NAN unless there are two classes, and the set has both */
};

/* The model is to be released with model_free(), even if this fails. */
bool fit_train(const struct training *training, const struct compute *compute, bool quiet,
               struct fit *fit, struct error *error);

/* The set shares the model's classes. `digest` is NULL, or gets that of every predicted class,
 * similarity and score. */
bool fit_score(struct fit *fit, const struct corpus *set, const struct compute *compute,
               struct digest *digest, struct error *error);

#endif
