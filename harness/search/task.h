/* A data set, arranged for a search. */
#ifndef HDLAB_SEARCH_TASK_H
#define HDLAB_SEARCH_TASK_H

#include "base/digest.h"
#include "data/dataset.h"

struct task {
    struct split parts;
    bool own_split; /* the validation part was drawn here, not marked in the data */
    /* If asked for and own_split: all that `train` and `valid` were drawn from. */
    struct corpus whole;
};

/* Takes the samples out of the data set. A test part is drawn first, and only if the data has no
 * test rows, so it does not depend on the rule's `per_class`. Fails if the validation part cannot
 * give a reward. Call task_free() even then. */
bool task_make(struct dataset *dataset, const struct split_rule *rule, bool keep_whole,
               struct task *task, struct error *error);
void task_free(struct task *task);

/* What the winner is trained on. */
static inline const struct corpus *task_whole(const struct task *task) {
    return task->whole.count ? &task->whole : &task->parts.train;
}

/* Of the tokens and classes of two sets: the same however their files were saved. */
struct digest samples_digest(const struct corpus *train, const struct corpus *scored);

#endif
