/* Proposes points of a space in batches, and learns from their rewards. */
#ifndef HDLAB_SEARCH_CONTROLLER_H
#define HDLAB_SEARCH_CONTROLLER_H

#include "search/policy.h"

/* The episodes between two updates. It is fixed, so the thread count changes no episode. */
enum { CONTROLLER_BATCH = 10 };

enum strategy {
    STRATEGY_CONTROLLER, /* the LSTM, trained by REINFORCE */
    STRATEGY_RANDOM,     /* every point equally likely */
    STRATEGY_GRID,       /* every point in turn */
};

const char *strategy_name(enum strategy strategy);
bool strategy_parse(const char *name, enum strategy *strategy, struct error *error);

struct controller;

/* The space must outlive the controller. */
struct controller *controller_create(const struct space *space, enum strategy strategy,
                                     uint64_t seed, struct error *error);
void controller_free(struct controller *controller);

struct point controller_propose(struct controller *controller);

/* Takes the last CONTROLLER_BATCH proposals. Only the order of the rewards counts. */
void controller_learn(struct controller *controller, const struct point points[CONTROLLER_BATCH],
                      const double rewards[CONTROLLER_BATCH]);

#endif
