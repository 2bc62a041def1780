/* The search: the controller proposes architectures, and trials reward them. */
#ifndef HDLAB_SEARCH_SEARCH_H
#define HDLAB_SEARCH_SEARCH_H

#include "search/controller.h"
#include "search/episode_log.h"

enum { MAX_EPISODES = 1000000 };

struct search_settings {
    struct space space;
    enum strategy strategy;
    uint64_t seed;
    size_t epochs;
    size_t episodes; /* at least 1; a longer search begins with the episodes of a shorter one */
};

struct episode {
    struct arch arch;
    size_t trial; /* equal architectures share one */
};

struct search {
    struct episode *episodes;
    struct trial *trials; /* one for each distinct architecture, in the order first met */
    size_t episode_count, trial_count;
    size_t best; /* the earliest episode of the highest reward */
};

/* Opens the log of the search with these settings on these parts. */
bool search_open_log(const struct search_settings *settings, const struct split *parts,
                     const char *path, struct episode_log *log, struct error *error);

/* Reads only the parts `train` and `valid`. `log` may be NULL. Call search_free() even if this
 * fails. */
bool search_run(const struct search_settings *settings, const struct split *parts,
                const struct compute *compute, struct episode_log *log, bool quiet,
                struct search *search, struct error *error);
void search_free(struct search *search);

static inline double search_reward(const struct search *search, size_t episode) {
    return trial_reward(&search->trials[search->episodes[episode].trial]);
}

/* An array with the `arch` and `reward` of each episode. */
json_t *search_episodes_json(const struct search *search);

/* A number, or decimal text if it is above 2^53, where readers of JSON would round it. */
json_t *seed_json(uint64_t seed);

#endif
