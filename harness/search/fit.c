#include "search/fit.h"

#include "base/memory.h"
#include "data/metrics.h"
#include "hdc/predictor.h"
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

bool fit_train(const struct training *training, const struct compute *compute, bool quiet,
               struct fit *fit, struct error *error) {
    *fit = (struct fit){0};
    struct trainer *trainer = trainer_create(compute, error);
    if (!trainer)
        return false;
    struct progress progress = progress_start("epoch", (double)training->epochs, quiet);
    bool ok = train_fully(trainer, training, &progress, &fit->updates, error) &&
              trainer_model(trainer, &fit->model, error);
    progress_end(&progress);
    trainer_free(trainer);
    return ok;
}

static void add_reals(struct sha256_ctx *hash, const double *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) {
        double value = values[i] + 0.0; /* -0 becomes 0 */
        sha256_update(hash, sizeof value, (const uint8_t *)&value);
    }
}

static struct digest predictions_digest(const struct predictions *made, const struct corpus *set) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, set->count * sizeof *made->classes, (const uint8_t *)made->classes);
    add_reals(&hash, made->similarities, set->count * set->class_count);
    add_reals(&hash, made->scores, set->count);
    return digest_finish(&hash);
}

static bool measure(struct fit *fit, const struct predictions *made, const struct corpus *set,
                    struct error *error) {
    fit->accuracy = metric_accuracy(set->labels, made->classes, set->count);
    fit->roc_auc = NAN;
    return !made->scores ||
           metric_roc_auc(set->labels, made->scores, set->count, &fit->roc_auc, error);
}

bool fit_score(struct fit *fit, const struct corpus *set, const struct compute *compute,
               struct digest *digest, struct error *error) {
    struct predictor *predictor = predictor_create(&fit->model, compute, error);
    if (!predictor)
        return false;
    struct scorer room;
    bool ok = scorer_init(&room, set, 0, error);
    struct predictions made = {.classes = room.classes, .scores = room.scores};
    if (ok && digest) {
        made.similarities = allocate(set->count * set->class_count, sizeof(double), error);
        ok = made.similarities != NULL;
    }
    ok = ok && predictor_run(predictor, set, &made, error) && measure(fit, &made, set, error);
    if (ok && digest)
        *digest = predictions_digest(&made, set);
    free(made.similarities);
    scorer_free(&room);
    predictor_free(predictor);
    return ok;
}
