/* A task's metric, applied to a set that a trainer watches: ROC-AUC for two classes, else accuracy.
 */
#ifndef HDLAB_SEARCH_SCORE_H
#define HDLAB_SEARCH_SCORE_H

#include "hdc/trainer.h"

/* A search with seed S rewards with the seeds 10S+1 .. 10S+5, and ends with 10S+6 .. 10S+10. */
enum { SEED_COUNT = 5 };

static inline uint64_t trial_seed(uint64_t search_seed, size_t index) {
    return 10 * search_seed + 1 + index;
}

static inline uint64_t final_seed(uint64_t search_seed, size_t index) {
    return trial_seed(search_seed, SEED_COUNT + index);
}

/* "roc_auc" or "accuracy". */
const char *task_metric(const struct corpus *set);

/* After scorer_run(), the arrays hold the predictions behind the score, one for each sample. */
struct scorer {
    const struct corpus *set;
    size_t watched; /* the set's place in training.watched */
    uint32_t *classes;
    double *scores; /* NULL unless there are two classes */
};

/* Call scorer_free() even if this fails. */
bool scorer_init(struct scorer *scorer, const struct corpus *set, size_t watched,
                 struct error *error);
void scorer_free(struct scorer *scorer);

/* Scores the trainer's present model. A ROC-AUC is NAN if the set lacks one of the classes. */
bool scorer_run(struct scorer *scorer, struct trainer *trainer, double *score, struct error *error);

#endif
