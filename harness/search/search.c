#include "search/search.h"

#include "base/memory.h"
#include "search/task.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct run {
    const struct search_settings *settings;
    const struct split *parts;
    struct search *search;
    struct episode_log *log;
    struct controller *controller;
    struct trial_pool *pool;
    size_t longest;        /* the tokens of the longest sample */
    size_t batch;          /* the episodes whose trials run side by side */
    struct point *points;  /* of one batch */
    json_t *trial_numbers; /* by canonical architecture */
    struct progress progress;
};

json_t *seed_json(uint64_t seed) {
    return seed <= UINT64_C(1) << 53 ? json_integer((json_int_t)seed)
                                     : json_sprintf("%" PRIu64, seed);
}

bool search_open_log(const struct search_settings *settings, const struct split *parts,
                     const char *path, struct episode_log *log, struct error *error) {
    *log = (struct episode_log){0};
    char *choices = space_format(&settings->space, error);
    if (!choices)
        return false;
    json_t *identity =
        json_pack("{ss ss so sI ss}", "data", samples_digest(&parts->train, &parts->valid).hex,
                  "strategy", strategy_name(settings->strategy), "seed", seed_json(settings->seed),
                  "epochs", (json_int_t)settings->epochs, "choices", choices);
    bool ok = episode_log_open(log, path, identity, error);
    json_decref(identity);
    free(choices);
    return ok;
}

static size_t longest_sample(const struct corpus *corpus) {
    size_t longest = 0;
    for (size_t i = 0; i < corpus->count; i++)
        longest = max_size(longest, corpus_length(corpus, i));
    return longest;
}

static size_t logged_episodes(const struct run *run) {
    return run->log ? run->log->count : 0;
}

/* Gives the episode the trial of an equal architecture, or else a new one. */
static bool assign_trial(struct run *run, struct episode *episode, struct error *error) {
    struct search *search = run->search;
    struct arch canonical = arch_canonical(&episode->arch, run->longest, run->parts->train.count,
                                           run->settings->epochs);
    struct arch_text key = arch_format(&canonical);
    const json_t *known = json_object_get(run->trial_numbers, key.text);
    episode->trial = known ? (size_t)json_integer_value(known) : search->trial_count;
    if (known)
        return true;
    search->trials[search->trial_count++].arch = episode->arch;
    return json_object_set_new(run->trial_numbers, key.text,
                               json_integer((json_int_t)episode->trial)) == 0 ||
           FAIL(error, "out of memory");
}

/* A resumed search proposes its episodes again, and takes only their scores from the log. */
static bool recall(struct run *run, size_t e, struct error *error) {
    const struct episode *episode = &run->search->episodes[e];
    const struct trial *logged = &run->log->episodes[e];
    if (memcmp(&logged->arch, &episode->arch, sizeof episode->arch) != 0)
        return FAIL(error,
                    "%s is damaged: episode %zu is not this search's (remove it to start again)",
                    run->log->path, e + 1);
    struct trial *trial = &run->search->trials[episode->trial];
    memcpy(trial->scores, logged->scores, sizeof trial->scores);
    trial->seconds = logged->seconds;
    return true;
}

/* Runs the trials from number `first` on, which belong to the episodes `start` .. `end` - 1. */
static bool run_trials(struct run *run, size_t first, size_t start, size_t end,
                       struct error *error) {
    struct search *search = run->search;
    char note[64];
    if (start > 0)
        snprintf(note, sizeof note, "best %.4f, %zu distinct", search_reward(search, search->best),
                 search->trial_count);
    size_t logged = logged_episodes(run);
    const struct trial_progress progress = {
        &run->progress, (double)(max_size(start, logged) - logged),
        (double)(max_size(end, logged) - logged), start > 0 ? note : NULL};
    return trial_pool_run(run->pool, search->trials + first, search->trial_count - first, &progress,
                          error);
}

static bool run_batch(struct run *run, struct error *error) {
    struct search *search = run->search;
    size_t start = search->episode_count;
    size_t end = min_size(start + run->batch, run->settings->episodes);
    size_t scored = search->trial_count;
    for (size_t e = start; e < end; e++) {
        run->points[e - start] = controller_propose(run->controller);
        search->episodes[e].arch = space_arch(&run->settings->space, &run->points[e - start]);
        if (!assign_trial(run, &search->episodes[e], error))
            return false;
        if (e < logged_episodes(run)) {
            if (!recall(run, e, error))
                return false;
            scored = search->trial_count;
        }
    }
    if (!run_trials(run, scored, start, end, error))
        return false;
    for (size_t e = start; e < end; e++) {
        const struct episode *episode = &search->episodes[search->episode_count++];
        if (search_reward(search, e) > search_reward(search, search->best))
            search->best = e;
        if (run->log && e >= logged_episodes(run) &&
            !episode_log_write(run->log, e + 1, &episode->arch, &search->trials[episode->trial],
                               error))
            return false;
    }
    return true;
}

static void learn_from_batch(struct run *run) {
    double rewards[CONTROLLER_BATCH];
    for (size_t e = 0; e < CONTROLLER_BATCH; e++)
        rewards[e] = search_reward(run->search, run->search->episode_count - CONTROLLER_BATCH + e);
    controller_learn(run->controller, run->points, rewards);
}

bool search_run(const struct search_settings *settings, const struct split *parts,
                const struct compute *compute, struct episode_log *log, bool quiet,
                struct search *search, struct error *error) {
    struct run run = {settings, parts, search, log, .trial_numbers = json_object()};
    run.longest = max_size(longest_sample(&parts->train), longest_sample(&parts->valid));
    /* A strategy that does not learn has no reward to wait for, and can fill any machine. */
    bool learns = settings->strategy == STRATEGY_CONTROLLER;
    run.batch = max_size(CONTROLLER_BATCH, learns ? 0 : (size_t)compute->threads);
    size_t widest = min_size(run.batch, min_size(settings->episodes, space_size(&settings->space)));
    *search =
        (struct search){.episodes = allocate(settings->episodes, sizeof(struct episode), error),
                        .trials = allocate(settings->episodes, sizeof(struct trial), error)};
    run.points = allocate(run.batch, sizeof *run.points, error);
    run.controller = controller_create(&settings->space, settings->strategy, settings->seed, error);
    run.pool = trial_pool_create(parts, settings->seed, settings->epochs, widest, compute, error);
    size_t left = settings->episodes - min_size(settings->episodes, logged_episodes(&run));
    run.progress = progress_start("episode", (double)left, quiet);

    bool ok = search->episodes && search->trials && run.points && run.controller && run.pool;
    while (ok && search->episode_count < settings->episodes) {
        if (learns && search->episode_count > 0)
            learn_from_batch(&run);
        ok = run_batch(&run, error);
    }
    progress_end(&run.progress);
    trial_pool_free(run.pool);
    controller_free(run.controller);
    free(run.points);
    json_decref(run.trial_numbers);
    return ok;
}

void search_free(struct search *search) {
    free(search->episodes);
    free(search->trials);
    *search = (struct search){0};
}

json_t *search_episodes_json(const struct search *search) {
    json_t *episodes = json_array();
    for (size_t e = 0; e < search->episode_count; e++)
        json_array_append_new(episodes, json_pack("{ss sf}", "arch",
                                                  arch_format(&search->episodes[e].arch).text,
                                                  "reward", search_reward(search, e)));
    return episodes;
}
