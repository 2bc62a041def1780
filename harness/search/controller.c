#include "search/controller.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Above every key of base/random.h, whatever the number of classes. */
enum { STREAM_CONTROLLER = 0x200000 };

/* These settings were fixed on the made-up rewards of tests/search/landscape.c alone. */
enum { RECENT = 30, EXPLORING_UPDATES = 30 };
static const double ENTROPY_WEIGHT = 0.1;
static const double LEARNING_RATE = 0.05, FIRST_DECAY = 0.5, SECOND_DECAY = 0.99, EPSILON = 1e-8;

struct controller {
    const struct space *space;
    enum strategy strategy;
    struct random random;
    uint64_t proposed;
    size_t updates;
    struct policy policy;
    double recent[RECENT]; /* a ring of the latest rewards */
    double *gradient;
    struct {
        double *first, *second;         /* running means of the gradient and of its square */
        double first_bias, second_bias; /* the decays, to the power of the updates so far */
    } adam;
};

static const char *const strategy_names[] = {"controller", "random", "grid"};

const char *strategy_name(enum strategy strategy) {
    return strategy_names[strategy];
}

bool strategy_parse(const char *name, enum strategy *strategy, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(strategy_names); i++) {
        if (strcasecmp(name, strategy_names[i]) == 0) {
            *strategy = (enum strategy)i;
            return true;
        }
    }
    return FAIL(error, "there is no strategy '%s'; the strategies are controller, random and grid",
                name);
}

struct controller *controller_create(const struct space *space, enum strategy strategy,
                                     uint64_t seed, struct error *error) {
    struct controller *controller = allocate(1, sizeof *controller, error);
    if (!controller)
        return NULL;
    controller->space = space;
    controller->strategy = strategy;
    controller->random = random_stream(seed, STREAM_CONTROLLER + strategy);
    if (strategy != STRATEGY_CONTROLLER)
        return controller;
    if (policy_init(&controller->policy, space, &controller->random, error))
        controller->gradient = allocate(3 * controller->policy.weight_count, sizeof(double), error);
    if (!controller->gradient) {
        controller_free(controller);
        return NULL;
    }
    controller->adam.first = controller->gradient + controller->policy.weight_count;
    controller->adam.second = controller->adam.first + controller->policy.weight_count;
    controller->adam.first_bias = controller->adam.second_bias = 1;
    return controller;
}

void controller_free(struct controller *controller) {
    if (!controller)
        return;
    policy_free(&controller->policy);
    free(controller->gradient);
    free(controller);
}

struct point controller_propose(struct controller *controller) {
    if (controller->strategy == STRATEGY_CONTROLLER)
        return policy_sample(&controller->policy, &controller->random);
    if (controller->strategy == STRATEGY_GRID)
        return space_point(controller->space, controller->proposed++);
    struct point point;
    for (size_t k = 0; k < ARCH_KEYS; k++) {
        uint32_t count = (uint32_t)controller->space->keys[k].count;
        point.picks[k] = (uint8_t)random_below(&controller->random, count);
    }
    return point;
}

/* Rewards crowd just below 1, far above a tail of failures, so their differences would teach only
 * how not to fail. A reward's rank among the recent ones has no scale. Raised to a power, it pays
 * for being among the best, which is what a search is for. */
static double utility(const struct controller *controller, double reward) {
    size_t count = min_size(controller->updates * CONTROLLER_BATCH, RECENT), halves = 0;
    for (size_t i = 0; i < count; i++)
        halves += (controller->recent[i] < reward) + (controller->recent[i] <= reward);
    double rank = (double)halves / (double)(2 * count);
    return (rank * rank) * (rank * rank);
}

static void adam_step(struct controller *controller) {
    double *first = controller->adam.first, *second = controller->adam.second;
    double first_scale = 1 / (1 - (controller->adam.first_bias *= FIRST_DECAY));
    double second_scale = 1 / (1 - (controller->adam.second_bias *= SECOND_DECAY));
    for (size_t i = 0; i < controller->policy.weight_count; i++) {
        double slope = controller->gradient[i];
        first[i] = FIRST_DECAY * first[i] + (1 - FIRST_DECAY) * slope;
        second[i] = SECOND_DECAY * second[i] + (1 - SECOND_DECAY) * slope * slope;
        controller->policy.weights[i] +=
            LEARNING_RATE * first[i] * first_scale / (sqrt(second[i] * second_scale) + EPSILON);
    }
}

void controller_learn(struct controller *controller, const struct point points[CONTROLLER_BATCH],
                      const double rewards[CONTROLLER_BATCH]) {
    if (controller->strategy != STRATEGY_CONTROLLER)
        return;
    size_t seen = controller->updates++ * CONTROLLER_BATCH;
    for (size_t e = 0; e < CONTROLLER_BATCH; e++)
        controller->recent[(seen + e) % RECENT] = rewards[e];
    double utilities[CONTROLLER_BATCH], baseline = 0;
    for (size_t e = 0; e < CONTROLLER_BATCH; e++)
        baseline += (utilities[e] = utility(controller, rewards[e])) / CONTROLLER_BATCH;

    /* The bonus for keeping options open fades, so that the search settles. */
    double exploring = fmax(0, 1 - (double)controller->updates / EXPLORING_UPDATES);
    memset(controller->gradient, 0, controller->policy.weight_count * sizeof(double));
    for (size_t e = 0; e < CONTROLLER_BATCH; e++) {
        struct objective objective = {points[e], utilities[e] - baseline,
                                      ENTROPY_WEIGHT * exploring};
        policy_gradient(&controller->policy, &objective, controller->gradient);
    }
    adam_step(controller);
}
