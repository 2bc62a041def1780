#include "search/fit.h"

#include "data/metrics.h"
#include "hdc/predictor.h"
#include "search/trial.h"

#include <math.h>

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

static bool measure(struct fit *fit, const struct scorer *made, struct error *error) {
    const struct corpus *set = made->set;
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, set->count * sizeof *made->classes, (const uint8_t *)made->classes);
    for (size_t i = 0; made->scores && i < set->count; i++) {
        double score = made->scores[i] + 0.0; /* -0 becomes 0 */
        sha256_update(&hash, sizeof score, (const uint8_t *)&score);
    }
    fit->predictions = digest_finish(&hash);
    fit->accuracy = metric_accuracy(set->labels, made->classes, set->count);
    fit->roc_auc = NAN;
    return !made->scores ||
           metric_roc_auc(set->labels, made->scores, set->count, &fit->roc_auc, error);
}

bool fit_score(struct fit *fit, const struct corpus *set, const struct compute *compute,
               struct error *error) {
    struct predictor *predictor = predictor_create(&fit->model, compute, error);
    if (!predictor)
        return false;
    struct scorer made;
    bool ok = scorer_init(&made, set, 0, error);
    struct predictions predictions = {.classes = made.classes, .scores = made.scores};
    ok = ok && predictor_run(predictor, set, &predictions, error) && measure(fit, &made, error);
    scorer_free(&made);
    predictor_free(predictor);
    return ok;
}
