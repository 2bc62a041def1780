#include "hdc/trainer.h"

#include "hdc/average.h"
#include "hdc/pass.h"
#include "hdc/schedule.h"

#include <assert.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { TRAIN = MAX_WATCHED, SETS = MAX_WATCHED + 1 };

/* A thread adds up this many samples of a class before it takes the lock. */
enum { SAMPLES_PER_SHARE = 1024 };

struct worker {
    struct encoder encoder;
    struct tally tally;
};

struct trainer {
    struct compute compute;
    struct training training;
    struct schedule schedule;
    uint32_t *vocabulary;
    size_t vocabulary_size;
    struct item_memory items;
    struct worker *workers;
    int threads; /* of the workers, those that this training uses */
    struct associative_memory memory;
    struct average average;
    struct store stores[SETS];

    struct drift drift;
    struct ledger ledgers[SETS];
    bool ledger_ready[SETS];
    size_t epoch;
    size_t skip_from, skipping_since, patience; /* in epochs */
};

struct trainer *trainer_create(const struct compute *compute, struct error *error) {
    struct trainer *trainer = allocate(1, sizeof *trainer, error);
    if (!trainer)
        return NULL;
    trainer->compute = *compute;
    trainer->workers = allocate((size_t)compute->threads, sizeof *trainer->workers, error);
    if (trainer->workers)
        return trainer;
    free(trainer);
    return NULL;
}

void trainer_free(struct trainer *trainer) {
    if (!trainer)
        return;
    for (int thread = 0; thread < trainer->compute.threads; thread++) {
        encoder_free(&trainer->workers[thread].encoder);
        tally_free(&trainer->workers[thread].tally);
    }
    for (size_t set = 0; set < SETS; set++) {
        store_free(&trainer->stores[set]);
        ledger_free(&trainer->ledgers[set]);
    }
    drift_free(&trainer->drift);
    average_free(&trainer->average);
    associative_memory_free(&trainer->memory);
    item_memory_free(&trainer->items);
    schedule_free(&trainer->schedule);
    free(trainer->vocabulary);
    free(trainer->workers);
    free(trainer);
}

static const struct corpus *corpus_of(const struct trainer *trainer, size_t set) {
    return set == TRAIN ? trainer->training.train : trainer->training.watched[set];
}

static size_t visits_of(const struct trainer *trainer, size_t set) {
    return set == TRAIN ? trainer->schedule.visits : corpus_of(trainer, set)->count;
}

/* Shares the memory limit: the bounds first, if they take at most half, since they save the most
 * for their size; then the stores, in proportion. */
static bool reset_stores(struct trainer *trainer, struct error *error) {
    const struct arch *arch = &trainer->training.arch;
    size_t classes = trainer->memory.class_count, limit = trainer->compute.memory;
    size_t bounds = drift_size(arch, classes), full[SETS] = {0}, all = 1;
    for (size_t set = 0; set < SETS; set++) {
        if (!corpus_of(trainer, set))
            continue;
        bounds += ledger_size(visits_of(trainer, set), classes);
        full[set] = store_full_size(corpus_of(trainer, set), arch);
        all += full[set];
    }
    /* Hamming ranks cost no more than their bounds would. */
    bool skipping = !arch_uses_hamming(arch) && bounds <= limit / 2;
    trainer->skip_from = skipping ? 0 : SIZE_MAX;
    limit -= skipping ? bounds : 0;
    for (size_t set = 0; set < SETS; set++) {
        size_t share = trainer->training.epochs ? (size_t)((wide)limit * full[set] / all) : 0;
        size_t spares = encoder_batch_size(arch) * (set == TRAIN ? (size_t)trainer->threads : 1);
        if (corpus_of(trainer, set) && !store_reset(&trainer->stores[set], corpus_of(trainer, set),
                                                    arch, share, spares + 1, error))
            return false;
    }
    return true;
}

static bool reset_encoders(struct trainer *trainer, struct error *error) {
    const struct training *training = &trainer->training;
    free(trainer->vocabulary);
    trainer->vocabulary = vocabulary_of(training->train, &trainer->vocabulary_size, error);
    if (!trainer->vocabulary ||
        !item_memory_reset(&trainer->items, &training->arch, training->seed, trainer->vocabulary,
                           trainer->vocabulary_size, &trainer->compute, error))
        return false;
    for (size_t set = 0; set < SETS; set++) {
        if (corpus_of(trainer, set) &&
            !item_memory_prepare(&trainer->items, corpus_of(trainer, set), error))
            return false;
    }
    trainer->threads = encoder_threads(&trainer->compute, &training->arch, training->train);
    for (int thread = 0; thread < trainer->threads; thread++) {
        struct worker *worker = &trainer->workers[thread];
        if (!encoder_reset(&worker->encoder, &trainer->items, error) ||
            !tally_reset(&worker->tally, training->arch.dim, trainer->compute.kernels, error))
            return false;
    }
    return true;
}

/* Encodes the samples at positions start .. end - 1 of `by_class`, all of class c, and adds them.
 */
static bool add_samples(struct trainer *trainer, size_t c, size_t start, size_t end,
                        struct error *error) {
    size_t thread = (size_t)omp_get_thread_num();
    size_t batch = encoder_batch_size(&trainer->training.arch);
    struct worker *worker = &trainer->workers[thread];
    for (; start < end; start += batch) {
        const uint32_t *samples = trainer->schedule.by_class + start;
        struct encoded *places[ENCODER_BATCH];
        size_t count = min_size(batch, end - start);
        for (size_t i = 0; i < count; i++)
            places[i] =
                store_place(&trainer->stores[TRAIN], samples[i], start + i, thread * batch + i);
        if (!encoder_run(&worker->encoder, trainer->training.train, samples, places, count,
                         &worker->tally, error))
            return false;
    }
    struct class_vector *vector = &trainer->memory.classes[c];
#pragma omp critical(class_sums)
    tally_drain(&worker->tally, (int64_t)trainer->schedule.repeats[c], vector->sums,
                &vector->twice_midpoint);
    return true;
}

static bool add_share(struct trainer *trainer, size_t start, size_t end, struct error *error) {
    const struct schedule *schedule = &trainer->schedule;
    while (start < end) {
        size_t c = trainer->training.train->labels[schedule->by_class[start]];
        size_t stop = min_size(end, schedule->class_starts[c + 1]);
        if (!add_samples(trainer, c, start, stop, error))
            return false;
        start = stop;
    }
    return true;
}

/* The sums are of integers, so the threads' order does not matter. */
static bool add_all_samples(struct trainer *trainer, struct error *error) {
    size_t count = trainer->training.train->count;
    size_t share = min_size(SAMPLES_PER_SHARE, count / (4 * (size_t)trainer->threads) + 1);
    trainer->stores[TRAIN].filled = trainer->stores[TRAIN].capacity;
    bool ok = true;
#pragma omp parallel num_threads(trainer->threads)
    {
#pragma omp for schedule(dynamic)
        for (size_t start = 0; start < count; start += share) {
            struct error own;
            if (!add_share(trainer, start, min_size(count, start + share), &own)) {
#pragma omp critical(training_error)
                ok = FAIL(error, "%s", own.message);
            }
        }
#pragma omp for
        for (size_t c = 0; c < trainer->memory.class_count; c++)
            associative_memory_derive(&trainer->memory, c);
    }
    return ok;
}

bool trainer_start(struct trainer *trainer, const struct training *training, struct error *error) {
    trainer->training = *training;
    trainer->epoch = 0;
    trainer->patience = 2;
    trainer->drift.valid = false;
    schedule_free(&trainer->schedule);
    if (!schedule_make(&trainer->schedule, training, error) ||
        !associative_memory_reset(&trainer->memory, &training->arch, training->train->class_count,
                                  trainer->compute.kernels, error) ||
        !reset_encoders(trainer, error) || !reset_stores(trainer, error) ||
        !add_all_samples(trainer, error))
        return false;
    if (!training->arch.average)
        return true;
    if (!average_reset(&trainer->average, &trainer->memory, error))
        return false;
    average_add(&trainer->average, &trainer->memory);
    return true;
}

/* Runs the pass over a set, with that set's ledger if `skip` and the bounds hold. */
static bool run_pass(struct trainer *trainer, size_t set, struct pass *pass, bool skip,
                     struct error *error) {
    pass->store = &trainer->stores[set];
    pass->encoder = &trainer->workers[0].encoder;
    pass->visits = visits_of(trainer, set);
    if (skip && trainer->drift.valid) {
        double margin = set == TRAIN ? arch_margin(&trainer->training.arch) : 0;
        pass->ledger = &trainer->ledgers[set];
        if (!trainer->ledger_ready[set] &&
            !ledger_restart(pass->ledger, &trainer->drift, pass->visits, margin, error))
            return false;
        trainer->ledger_ready[set] = true;
    }
    return pass_run(pass, error);
}

/* Whether to skip changes no result, only the time. Bounds that do not pay are given up, and tried
 * again after ever longer waits, since updates grow rarer as retraining goes on. */
static void review_skipping(struct trainer *trainer, const struct pass *pass) {
    if (trainer->skip_from == SIZE_MAX)
        return;
    if (trainer->drift.valid && trainer->epoch >= trainer->skipping_since + 2 &&
        pass->cost > pass->visits * (trainer->memory.class_count + 1)) {
        trainer->drift.valid = false;
        trainer->skip_from = trainer->epoch + trainer->patience;
        trainer->patience *= 2;
    }
    if (pass->updates * VISITS_PER_UPDATE_TO_SKIP > pass->visits)
        trainer->skip_from = max_size(trainer->skip_from, trainer->epoch + 1);
}

bool trainer_epoch(struct trainer *trainer, size_t *updates, struct error *error) {
    assert(trainer->epoch < trainer->training.epochs);
    if (!trainer->drift.valid && trainer->epoch >= trainer->skip_from &&
        trainer->epoch + 1 < trainer->training.epochs) {
        if (!drift_restart(&trainer->drift, &trainer->memory, trainer->schedule.visits, error))
            return false;
        memset(trainer->ledger_ready, 0, sizeof trainer->ledger_ready);
        trainer->skipping_since = trainer->epoch;
    }
    struct pass pass = {.memory = &trainer->memory, .order = trainer->schedule.order};
    if (!run_pass(trainer, TRAIN, &pass, true, error))
        return false;
    trainer->epoch++;
    review_skipping(trainer, &pass);
    if (trainer->training.arch.average && pass.updates)
        average_add(&trainer->average, &trainer->memory);
    *updates = pass.updates;
    return true;
}

static struct associative_memory *predicting_memory(struct trainer *trainer) {
    return trainer->training.arch.average ? average_memory(&trainer->average) : &trainer->memory;
}

bool trainer_predict(struct trainer *trainer, size_t watched, uint32_t *classes, double *scores,
                     struct error *error) {
    assert(watched < MAX_WATCHED && corpus_of(trainer, watched));
    assert(!scores || trainer->memory.class_count == 2);
    struct pass pass = {.memory = predicting_memory(trainer)};
    pass.predicted = classes;
    pass.scores = scores;
    return run_pass(trainer, watched, &pass, !scores && pass.memory == &trainer->memory, error);
}

bool trainer_model(struct trainer *trainer, struct model *model, struct error *error) {
    const struct training *training = &trainer->training;
    const struct associative_memory *memory = predicting_memory(trainer);
    *model = (struct model){training->arch, training->seed, training->train->mode,
                            trainer->vocabulary_size, .class_count = memory->class_count};
    bool ok = model_allocate(model, error);
    for (size_t c = 0; ok && c < memory->class_count; c++) {
        associative_memory_resultant(memory, c, model->resultants + c * training->arch.dim);
        ok = (model->classes[c] = format_string(error, "%s", training->train->classes[c])) != NULL;
    }
    if (ok)
        memcpy(model->vocabulary, trainer->vocabulary, model->vocabulary_size * sizeof(uint32_t));
    else
        model_free(model);
    return ok;
}
