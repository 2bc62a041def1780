/* Training and retraining, fast and exact. hdc/plain.h states the same method plainly. */
#ifndef HDLAB_HDC_TRAINER_H
#define HDLAB_HDC_TRAINER_H

#include "base/compute.h"
#include "hdc/model.h"

enum { MAX_WATCHED = 2, MAX_EPOCHS = 1000000 };

/* The corpora must outlive the training, and share one list of classes. */
struct training {
    struct arch arch;
    uint64_t seed;
    size_t epochs; /* the most calls of trainer_epoch() that will follow */
    const struct corpus *train;
    const struct corpus *watched[MAX_WATCHED]; /* sets for trainer_predict(), or NULL */
};

/* A trainer keeps its memory from one training to the next: reuse it. It serves one caller at a
 * time. Encoding uses all of its threads; retraining is sequential by definition, so independent
 * trainings scale best side by side, each with a trainer of one thread. */
struct trainer;

struct trainer *trainer_create(const struct compute *compute, struct error *error);
void trainer_free(struct trainer *trainer);

/* Encodes the samples and adds them up: the model of epoch 0. */
bool trainer_start(struct trainer *trainer, const struct training *training, struct error *error);

/* One epoch of retraining. After one without updates, later ones would change nothing. */
bool trainer_epoch(struct trainer *trainer, size_t *updates, struct error *error);

/* Predicts a watched set with the present model; cheap enough to follow every epoch. `scores` is
 * NULL or, with two classes, gets the differences that ROC-AUC ranks by. */
bool trainer_predict(struct trainer *trainer, size_t watched, uint32_t *classes, double *scores,
                     struct error *error);

/* A copy of the present model, to be released with model_free(). */
bool trainer_model(struct trainer *trainer, struct model *model, struct error *error);

#endif
