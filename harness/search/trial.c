#include "search/trial.h"

#include "base/memory.h"

#include <assert.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

struct worker {
    struct trainer *trainer;
    struct scorer scorer;
};

/* One trial with one seed. */
struct job {
    struct trial *trial;
    size_t seed_index;
    double cost;
};

struct trial_pool {
    const struct split *parts;
    uint64_t search_seed;
    size_t epochs, widest, worker_count;
    struct worker *workers;
    struct job *jobs;
};

double trial_reward(const struct trial *trial) {
    double sum = 0;
    for (size_t i = 0; i < SEED_COUNT; i++)
        sum += trial->scores[i];
    return sum / SEED_COUNT;
}

bool train_fully(struct trainer *trainer, const struct training *training,
                 struct progress *progress, size_t *updates, struct error *error) {
    if (!trainer_start(trainer, training, error))
        return false;
    size_t total = 0;
    for (size_t epoch = 1, latest = 1; epoch <= training->epochs && latest > 0; epoch++) {
        if (!trainer_epoch(trainer, &latest, error))
            return false;
        total += latest;
        if (progress)
            progress_update(progress, (double)epoch, NULL);
    }
    if (updates)
        *updates = total;
    return true;
}

struct trial_pool *trial_pool_create(const struct split *parts, uint64_t search_seed, size_t epochs,
                                     size_t widest, const struct compute *compute,
                                     struct error *error) {
    struct trial_pool *pool = allocate(1, sizeof *pool, error);
    if (!pool)
        return NULL;
    size_t workers = min_size((size_t)compute->threads, widest * SEED_COUNT);
    *pool = (struct trial_pool){parts,
                                search_seed,
                                epochs,
                                widest,
                                0,
                                allocate(workers, sizeof(struct worker), error),
                                allocate(widest * SEED_COUNT, sizeof(struct job), error)};
    const struct compute share = {compute->kernels, 1, max_size(compute->memory / workers, 1)};
    bool ok = pool->workers && pool->jobs;
    while (ok && pool->worker_count < workers) {
        struct worker *worker = &pool->workers[pool->worker_count++];
        worker->trainer = trainer_create(&share, error);
        ok = worker->trainer && scorer_init(&worker->scorer, &parts->valid, 0, error);
    }
    if (ok)
        return pool;
    trial_pool_free(pool);
    return NULL;
}

void trial_pool_free(struct trial_pool *pool) {
    if (!pool)
        return;
    for (size_t w = 0; w < pool->worker_count; w++) {
        if (pool->workers[w].trainer)
            trainer_free(pool->workers[w].trainer);
        scorer_free(&pool->workers[w].scorer);
    }
    free(pool->workers);
    free(pool->jobs);
    free(pool);
}

/* A rough guess at a training's time. It only orders the jobs, so that a batch ends on short ones.
 */
static double guess_cost(const struct arch *arch) {
    double encoding = 0.1 * arch->gram * arch->lengths;
    return arch->dim * (encoding + (arch_uses_hamming(arch) ? 0.3 : 1) * (arch->margin ? 2 : 1));
}

static int dearest_first(const void *a, const void *b) {
    const struct job *first = a, *second = b;
    return (first->cost < second->cost) - (first->cost > second->cost);
}

static bool run_job(const struct trial_pool *pool, struct worker *worker, const struct job *job,
                    struct error *error) {
    const struct training training = {job->trial->arch,
                                      trial_seed(pool->search_seed, job->seed_index),
                                      pool->epochs,
                                      &pool->parts->train,
                                      {&pool->parts->valid}};
    if (train_fully(worker->trainer, &training, NULL, NULL, error) &&
        scorer_run(&worker->scorer, worker->trainer, &job->trial->scores[job->seed_index], error))
        return true;
    return FAIL_WITHIN(error, "%s", arch_format(&training.arch).text);
}

bool trial_pool_run(struct trial_pool *pool, struct trial *trials, size_t count,
                    const struct trial_progress *progress, struct error *error) {
    assert(count <= pool->widest);
    size_t jobs = 0, done = 0;
    for (size_t t = 0; t < count; t++) {
        trials[t].seconds = 0;
        for (size_t s = 0; s < SEED_COUNT; s++)
            pool->jobs[jobs++] = (struct job){&trials[t], s, guess_cost(&trials[t].arch)};
    }
    qsort(pool->jobs, jobs, sizeof *pool->jobs, dearest_first);

    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads((int)pool->worker_count) if (jobs > 0)
    for (size_t j = 0; j < jobs; j++) {
        struct error problem;
        double start = clock_seconds();
        if (!atomic_load(&failed) &&
            !run_job(pool, &pool->workers[omp_get_thread_num()], &pool->jobs[j], &problem) &&
            !atomic_exchange(&failed, true))
            *error = problem;
        double seconds = clock_seconds() - start;
#pragma omp critical(trial_progress)
        {
            pool->jobs[j].trial->seconds += seconds / SEED_COUNT;
            double share = (double)++done / (double)jobs;
            progress_update(progress->progress,
                            progress->from + (progress->to - progress->from) * share,
                            progress->note);
        }
    }
    return !atomic_load(&failed);
}
