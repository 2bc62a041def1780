/* Made-up rewards, on which the controller's settings were fixed. */
#ifndef HDLAB_TESTS_SEARCH_LANDSCAPE_H
#define HDLAB_TESTS_SEARCH_LANDSCAPE_H

#include "search/controller.h"

/* Each number gives another landscape of one kind: most rewards crowd below 1, above a tail of
 * failures; keys interact; and each architecture has a little noise of its own. */
double landscape_reward(uint64_t landscape, const struct arch *arch);

enum { LANDSCAPE_EPISODES = 500, LANDSCAPE_LATE = 100 };

struct landscape_run {
    double best;
    size_t distinct, new_late; /* architectures in all, and first met in the last LANDSCAPE_LATE */
    struct point points[LANDSCAPE_EPISODES];
};

/* Searches a landscape, whose number is also the seed. `distort` is NULL, or maps each reward
 * before the controller sees it. */
struct landscape_run landscape_search(uint64_t landscape, const struct space *space,
                                      enum strategy strategy, double (*distort)(double));

#endif
