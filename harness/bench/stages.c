#include "bench/stages.h"

#include "base/random.h"
#include "bench/encoding.h"
#include "hdc/predictor.h"
#include "hdc/trainer.h"

#include <stdlib.h>

enum { SAMPLES_TO_VERIFY = 100 };

/* One training, and what it has found. */
struct lane {
    struct trainer *trainer;
    size_t updates[TRIAL_EPOCHS];
    uint32_t *classes;
};

/* What the stages of one tier and placement keep between repetitions, as a search keeps it between
 * trials: the first touch of that memory is no part of a stage. */
struct rig {
    const struct split *data;
    const struct placement *placement;
    struct compute compute;
    struct lane *lanes; /* one for each thread; then, if there are several, one for all together */
    struct encoding encoding;
    struct model model;
    struct predictor *predictor;
    bool warm[STAGES];
    struct rig *next;
};

static int lane_count(const struct rig *rig) {
    return rig->compute.threads + (rig->compute.threads > 1);
}

static struct lane *shared_lane(const struct rig *rig) {
    return &rig->lanes[lane_count(rig) - 1];
}

static void rigs_free(struct rig *rig) {
    for (struct rig *next; rig; rig = next) {
        next = rig->next;
        for (int i = 0; rig->lanes && i < lane_count(rig); i++) {
            trainer_free(rig->lanes[i].trainer);
            free(rig->lanes[i].classes);
        }
        predictor_free(rig->predictor);
        model_free(&rig->model);
        encoding_free(&rig->encoding);
        free(rig->lanes);
        free(rig);
    }
}

static struct rig *rig_create(const struct split *data, struct compute compute,
                              struct error *error) {
    struct rig *rig = allocate(1, sizeof *rig, error);
    if (!rig)
        return NULL;
    *rig = (struct rig){data, .compute = compute};
    rig->lanes = allocate((size_t)lane_count(rig), sizeof *rig->lanes, error);
    bool ok = rig->lanes != NULL;
    for (int i = 0; ok && i < lane_count(rig); i++) {
        struct compute own = {compute.kernels, i < compute.threads ? 1 : compute.threads,
                              compute.memory / (size_t)lane_count(rig)};
        rig->lanes[i].trainer = trainer_create(&own, error);
        rig->lanes[i].classes =
            allocate(data->train.count + data->valid.count, sizeof(uint32_t), error);
        ok = rig->lanes[i].trainer && rig->lanes[i].classes;
    }
    if (!ok)
        rigs_free(rig);
    return ok ? rig : NULL;
}

static bool start(struct lane *lane, const struct training *training, struct error *error) {
    return trainer_start(lane->trainer, training, error);
}

static bool first_epoch(struct lane *lane, const struct training *training, struct error *error) {
    (void)training;
    return trainer_epoch(lane->trainer, lane->updates, error);
}

static bool trial(struct lane *lane, const struct training *training, struct error *error) {
    bool ok = start(lane, training, error);
    for (size_t epoch = 0; ok && epoch < TRIAL_EPOCHS && (!epoch || lane->updates[epoch - 1]);
         epoch++)
        ok = trainer_epoch(lane->trainer, &lane->updates[epoch], error);
    return ok && trainer_predict(lane->trainer, 0, lane->classes, NULL, error);
}

static bool on_each_lane(struct rig *rig,
                         bool (*work)(struct lane *, const struct training *, struct error *),
                         const struct training *training, struct error *error) {
    bool ok = true;
#pragma omp parallel for num_threads(rig->compute.threads) schedule(static)
    for (int i = 0; i < rig->compute.threads; i++) {
        struct error own;
        if (!work(&rig->lanes[i], training, &own)) {
#pragma omp critical(stage_error)
            ok = FAIL(error, "%s", own.message);
        }
    }
    return ok;
}

/* A trial includes encoding its validation samples. The other stages have none. */
static struct training training_for(const struct rig *rig, enum stage stage, struct arch arch) {
    return (struct training){arch,
                             TRIAL_SEED,
                             TRIAL_EPOCHS,
                             &rig->data->train,
                             {stage == STAGE_TRIAL ? &rig->data->valid : NULL}};
}

static bool rig_prepare(struct rig *rig, enum stage stage, struct arch arch, struct error *error) {
    const struct training training = training_for(rig, stage, arch);
    if (stage == STAGE_ENCODE)
        return encoding_start(&rig->encoding, &arch, training.train, &rig->compute, error);
    if (stage == STAGE_EPOCH)
        return on_each_lane(rig, start, &training, error);
    if (stage != STAGE_PREDICT || rig->predictor)
        return true;
    return start(shared_lane(rig), &training, error) &&
           trainer_model(shared_lane(rig)->trainer, &rig->model, error) &&
           (rig->predictor = predictor_create(&rig->model, &rig->compute, error));
}

static bool rig_run(struct rig *rig, enum stage stage, struct arch arch, uint64_t *checksum,
                    struct error *error) {
    const struct training training = training_for(rig, stage, arch);
    struct lane *first = rig->lanes;
    switch (stage) {
    case STAGE_ENCODE:
        return encoding_run(&rig->encoding, training.train, checksum, error);
    case STAGE_TRAIN:
        return start(shared_lane(rig), &training, error);
    case STAGE_EPOCH:
        return on_each_lane(rig, first_epoch, &training, error);
    case STAGE_PREDICT:
        return predictor_run(rig->predictor, training.train,
                             &(struct predictions){.classes = first->classes}, error);
    case STAGE_TRIAL:
        return on_each_lane(rig, trial, &training, error);
    default:
        return encoding_start(&rig->encoding, &arch, training.train, &rig->compute, error) &&
               plain_trial(&rig->encoding, rig->data, first->updates, first->classes, error);
    }
}

/* Runs the stage on a new rig, and sums up everything that it leaves there. */
static bool outcome(const struct split *data, struct compute compute, enum stage stage,
                    struct arch arch, bool with_model, uint64_t *checksum, struct error *error) {
    struct rig *rig = rig_create(data, compute, error);
    bool ok = rig && rig_prepare(rig, stage, arch, error) &&
              rig_run(rig, stage, arch, checksum, error) &&
              (!with_model ||
               trainer_model((stage == STAGE_TRAIN ? shared_lane(rig) : rig->lanes)->trainer,
                             &rig->model, error));
    for (size_t i = 0; ok && i < TRIAL_EPOCHS; i++)
        *checksum = random_mix(*checksum + rig->lanes->updates[i]);
    for (size_t i = 0; ok && i < data->train.count + data->valid.count; i++)
        *checksum = random_mix(*checksum + rig->lanes->classes[i]);
    for (size_t i = 0; ok && i < rig->model.class_count * arch.dim; i++)
        *checksum = random_mix(*checksum + (uint64_t)rig->model.resultants[i]);
    rigs_free(rig);
    return ok;
}

static struct compute compute_for(const struct stages *stages, const struct benchmark *benchmark) {
    return (struct compute){benchmark->variant->kernels, benchmark->placement->threads,
                            stages->memory};
}

bool stage_verify(const struct stages *stages, const struct benchmark *benchmark, bool *agrees,
                  struct error *error) {
    enum stage stage = benchmark->which;
    bool with_model = stage == STAGE_TRAIN || stage == STAGE_EPOCH || stage == STAGE_TRIAL;
    uint64_t expected = 0, actual = 0;
    bool ok = outcome(&stages->sample, (struct compute){&scalar_kernels, 1, stages->memory},
                      stage == STAGE_PLAIN ? STAGE_TRIAL : stage, benchmark->arch, with_model,
                      &expected, error) &&
              outcome(&stages->sample, compute_for(stages, benchmark), stage, benchmark->arch,
                      with_model, &actual, error);
    *agrees = actual == expected;
    return ok;
}

/* Moves the benchmark's rig to the front. A new one first frees the others if memory is short. */
static struct rig *find_rig(struct stages *stages, const struct benchmark *benchmark,
                            struct error *error) {
    size_t lanes = (size_t)benchmark->placement->threads + 1;
    struct rig **link = &stages->rigs;
    for (; *link; link = &(*link)->next) {
        if ((*link)->compute.kernels == benchmark->variant->kernels &&
            (*link)->placement == benchmark->placement)
            break;
        lanes += (size_t)(*link)->compute.threads + 1;
    }
    struct rig *rig = *link;
    if (rig) {
        *link = rig->next;
    } else {
        size_t samples = stages->data->train.count + stages->data->valid.count;
        if (lanes * samples * plane_size(benchmark->dim) > stages->memory) {
            rigs_free(stages->rigs);
            stages->rigs = NULL;
        }
        if (!(rig = rig_create(stages->data, compute_for(stages, benchmark), error)))
            return NULL;
        rig->placement = benchmark->placement;
    }
    rig->next = stages->rigs;
    return stages->rigs = rig;
}

bool stage_prepare(struct stages *stages, struct benchmark *benchmark, struct error *error) {
    enum stage stage = benchmark->which;
    double threads = benchmark->placement->threads, samples = (double)stages->data->train.count;
    benchmark->items = stage >= STAGE_TRIAL   ? threads
                       : stage == STAGE_EPOCH ? threads * samples
                                              : samples;
    struct rig *rig = find_rig(stages, benchmark, error);
    if (!rig)
        return false;
    if (!rig->warm[stage] && (!rig_prepare(rig, stage, benchmark->arch, error) ||
                              !rig_run(rig, stage, benchmark->arch, NULL, error)))
        return false;
    rig->warm[stage] = true;
    return rig_prepare(rig, stage, benchmark->arch, error);
}

bool stage_run(struct stages *stages, const struct benchmark *benchmark, struct error *error) {
    return rig_run(stages->rigs, benchmark->which, benchmark->arch, NULL, error);
}

bool stages_init(struct stages *stages, const struct split *data, size_t memory,
                 struct error *error) {
    *stages = (struct stages){data, .memory = memory};
    size_t each = max_size(SAMPLES_TO_VERIFY / data->train.class_count, 2);
    return split_stratified(&data->train, &(struct split_rule){1, each, 0}, &stages->sample, error);
}

void stages_free(struct stages *stages) {
    rigs_free(stages->rigs);
    split_free(&stages->sample);
}
