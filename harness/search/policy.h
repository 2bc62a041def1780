/* The controller's network: an LSTM that emits a point one key after another. Each step reads the
 * choice before it, so a later key can depend on the earlier ones. Keys with one choice get no
 * step. */
#ifndef HDLAB_SEARCH_POLICY_H
#define HDLAB_SEARCH_POLICY_H

#include "base/random.h"
#include "search/space.h"

struct policy {
    size_t step_count;
    struct policy_step {
        size_t key, choices;
        size_t first; /* the number of choices of all earlier steps */
        bool ordered; /* neighbouring choices are alike, as dimensions are */
    } steps[ARCH_KEYS];
    size_t weight_count;
    double *weights;
};

/* Starts with all points equally likely. Call policy_free() even if this fails. */
bool policy_init(struct policy *policy, const struct space *space, struct random *random,
                 struct error *error);
void policy_free(struct policy *policy);

struct point policy_sample(const struct policy *policy, struct random *random);

/* What training raises: advantage * ln P(point) + entropy_weight * (the steps' entropies). */
struct objective {
    struct point point;
    double advantage, entropy_weight;
};

/* Returns the objective's value, and adds its gradient to the `weight_count` of `gradient`. */
double policy_gradient(const struct policy *policy, const struct objective *objective,
                       double *gradient);

#endif
