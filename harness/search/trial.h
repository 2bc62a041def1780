/* Trials: an architecture, trained with each of a search's seeds and scored on validation data. */
#ifndef HDLAB_SEARCH_TRIAL_H
#define HDLAB_SEARCH_TRIAL_H

#include "base/progress.h"
#include "data/split.h"
#include "search/score.h"

struct trial {
    struct arch arch;
    double scores[SEED_COUNT];
    double seconds; /* one seed's training and scoring on one thread, averaged; not reproducible */
};

/* The mean score. */
double trial_reward(const struct trial *trial);

/* Workers that keep their trainers from one batch of trials to the next. */
struct trial_pool;

/* `widest` is the most trials that one run will bring. The parts must outlive the pool. */
struct trial_pool *trial_pool_create(const struct split *parts, uint64_t search_seed, size_t epochs,
                                     size_t widest, const struct compute *compute,
                                     struct error *error);
void trial_pool_free(struct trial_pool *pool);

/* As its trainings end, a run moves `progress` from `from` to `to`. */
struct trial_progress {
    struct progress *progress;
    double from, to;
    const char *note;
};

/* Fills in the scores and seconds. All of the trials' trainings run side by side. */
bool trial_pool_run(struct trial_pool *pool, struct trial *trials, size_t count,
                    const struct trial_progress *progress, struct error *error);

/* trainer_start(), then retraining to the end. `progress` and `updates` (their total) may be NULL.
 */
bool train_fully(struct trainer *trainer, const struct training *training,
                 struct progress *progress, size_t *updates, struct error *error);

#endif
