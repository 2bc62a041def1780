#include "search/score.h"

#include "base/memory.h"
#include "data/metrics.h"

#include <stdlib.h>

const char *task_metric(const struct corpus *set) {
    return set->class_count == 2 ? "roc_auc" : "accuracy";
}

bool scorer_init(struct scorer *scorer, const struct corpus *set, size_t watched,
                 struct error *error) {
    *scorer = (struct scorer){set, watched, allocate(set->count, sizeof(uint32_t), error), NULL};
    if (!scorer->classes || set->class_count != 2)
        return scorer->classes != NULL;
    scorer->scores = allocate(set->count, sizeof(double), error);
    return scorer->scores != NULL;
}

void scorer_free(struct scorer *scorer) {
    free(scorer->classes);
    free(scorer->scores);
    *scorer = (struct scorer){0};
}

bool scorer_run(struct scorer *scorer, struct trainer *trainer, double *score,
                struct error *error) {
    const struct corpus *set = scorer->set;
    if (!trainer_predict(trainer, scorer->watched, scorer->classes, scorer->scores, error))
        return false;
    if (scorer->scores)
        return metric_roc_auc(set->labels, scorer->scores, set->count, score, error);
    *score = metric_accuracy(set->labels, scorer->classes, set->count);
    return true;
}
