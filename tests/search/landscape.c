#include "search/landscape.h"

#include "base/elementary.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A number in [0, 1) that depends on its arguments alone. */
static double table(uint64_t landscape, uint64_t name, uint64_t row, uint64_t column) {
    struct random random = random_stream(landscape, name << 48 | row << 24 | column);
    return random_unit(&random);
}

static double square(double x) {
    return x * x;
}

/* Optima of the numbers, some of which move with another key. */
static double number_penalty(uint64_t landscape, const struct arch *arch) {
    double best_dim = 4000 + 24000 * table(landscape, 1, 0, 0);
    double best_sparsity = 20 + 60 * table(landscape, 2, arch->op, 0);
    double best_gram = 1.5 + 3 * table(landscape, 3, 0, 0) + table(landscape, 4, arch->op, 0);
    double best_margin = 4 * table(landscape, 5, 0, 0);
    return 0.3 * square(portable_log(arch->dim / best_dim)) +
           0.5 * square((arch->sparsity - best_sparsity) / 40) +
           0.15 * square(arch->gram - best_gram) +
           0.05 * square(portable_log(1 + arch->margin) - best_margin);
}

/* Effects of single choices and of pairs, and pairs that fail outright. */
static double choice_penalty(uint64_t landscape, const struct arch *arch) {
    bool fails = table(landscape, 6, arch->base, arch->encoded) < 0.15 ||
                 table(landscape, 7, arch->encoded, arch->resultant) < 0.1;
    return (fails ? 4 : 0) + 0.8 * table(landscape, 8, arch->base, arch->op) +
           0.7 * square(table(landscape, 9, arch->encoded, 0)) +
           0.7 * square(table(landscape, 10, arch->resultant, 0)) +
           0.3 * table(landscape, 11, arch->encoded, arch->resultant) +
           0.1 * table(landscape, 12, arch->shift, 0) +
           (arch->shift == 0 ? 0.3 * (arch->gram - 1) * table(landscape, 13, 0, 0) : 0) +
           0.3 * table(landscape, 14, arch->lengths, arch->gram > 3) +
           0.3 * table(landscape, 15, arch->balance, arch->average);
}

double landscape_reward(uint64_t landscape, const struct arch *arch) {
    uint64_t hash = landscape;
    for (size_t k = 0; k < ARCH_KEYS; k++)
        hash = random_mix(hash + 1 + arch_get(arch, &arch_keys[k]));
    double noise = (0.03 + 0.25 * table(landscape, 16, 0, 0)) * table(hash, 0, 0, 0);
    double odds = 0.004 * portable_exp(number_penalty(landscape, arch) +
                                       choice_penalty(landscape, arch) + noise);
    /* A validation set of finite size gives ties. */
    return floor(20000 / (1 + odds)) / 20000;
}

static void count_distinct(struct landscape_run *run) {
    for (size_t e = 0; e < LANDSCAPE_EPISODES; e++) {
        size_t first = 0;
        while (memcmp(&run->points[first], &run->points[e], sizeof(struct point)) != 0)
            first++;
        run->distinct += first == e;
        run->new_late += first == e && e >= LANDSCAPE_EPISODES - LANDSCAPE_LATE;
    }
}

struct landscape_run landscape_search(uint64_t landscape, const struct space *space,
                                      enum strategy strategy, double (*distort)(double)) {
    struct error error;
    struct controller *controller = controller_create(space, strategy, landscape, &error);
    assert(controller);
    struct landscape_run run = {0};
    for (size_t start = 0; start < LANDSCAPE_EPISODES; start += CONTROLLER_BATCH) {
        double rewards[CONTROLLER_BATCH];
        for (size_t e = 0; e < CONTROLLER_BATCH; e++) {
            run.points[start + e] = controller_propose(controller);
            struct arch arch = space_arch(space, &run.points[start + e]);
            double reward = landscape_reward(landscape, &arch);
            run.best = fmax(run.best, reward);
            rewards[e] = distort ? distort(reward) : reward;
        }
        controller_learn(controller, &run.points[start], rewards);
    }
    controller_free(controller);
    count_distinct(&run);
    return run;
}
