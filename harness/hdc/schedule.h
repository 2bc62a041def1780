/* Which samples training visits, how often, and in what order. */
#ifndef HDLAB_HDC_SCHEDULE_H
#define HDLAB_HDC_SCHEDULE_H

#include "hdc/trainer.h"

struct schedule {
    uint32_t *by_class;   /* the samples, class after class */
    size_t *class_starts; /* where each class starts in `by_class`, and where the last ends */
    size_t *repeats;      /* how often each class's samples count: 1 unless `balance` is set */
    uint32_t *order;      /* the visits of every epoch */
    size_t visits;
};

/* Starts from {0}. Refuses a training that lacks classes or whose sums could overflow. */
bool schedule_make(struct schedule *schedule, const struct training *training, struct error *error);
void schedule_free(struct schedule *schedule);

#endif
