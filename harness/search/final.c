#include "search/final.h"

#include "base/memory.h"
#include "base/progress.h"
#include "search/result.h"
#include "search/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALID, TEST };

/* The epoch that a protocol has chosen so far. */
struct choice {
    size_t epoch;
    struct outcome_scores outcome;
};

struct final {
    const struct split *split;
    struct trainer *trainer;
    struct scorer scorers[MAX_WATCHED]; /* zero for an absent part */
    struct choice held_out, paper;
    json_t *curves[MAX_WATCHED], *updates;
};

static bool choice_init(struct choice *choice, const struct corpus *scored, struct error *error) {
    choice->outcome.classes = allocate(scored->count, sizeof(uint32_t), error);
    if (scored->class_count == 2)
        choice->outcome.scores = allocate(scored->count, sizeof(double), error);
    return choice->outcome.classes && (choice->outcome.scores || scored->class_count != 2);
}

static void choose(struct choice *choice, const struct final *final, size_t epoch,
                   const double *scores) {
    const struct scorer *scorer = &final->scorers[final->split->test.count ? TEST : VALID];
    struct outcome_scores *outcome = &choice->outcome;
    size_t count = result_scored_part(final->split)->count;
    choice->epoch = epoch;
    outcome->valid = scores[VALID];
    outcome->test = scores[TEST];
    memcpy(outcome->classes, scorer->classes, count * sizeof(uint32_t));
    if (outcome->scores)
        memcpy(outcome->scores, scorer->scores, count * sizeof(double));
}

static bool score_epoch(struct final *final, size_t epoch, struct error *error) {
    double scores[MAX_WATCHED] = {NAN, NAN};
    for (size_t part = 0; part < MAX_WATCHED; part++) {
        if (!final->scorers[part].set)
            continue;
        if (!scorer_run(&final->scorers[part], final->trainer, &scores[part], error))
            return false;
        json_array_append_new(final->curves[part], real_or_null(scores[part]));
    }
    if (epoch == 0 || isnan(scores[VALID]) || scores[VALID] > final->held_out.outcome.valid)
        choose(&final->held_out, final, epoch, scores);
    if (epoch == 0 || scores[TEST] > final->paper.outcome.test)
        choose(&final->paper, final, epoch, scores);
    return true;
}

static bool start(struct final *final, const struct final_plan *plan, struct error *error) {
    const struct split *split = final->split;
    const struct corpus *parts[MAX_WATCHED] = {&split->valid, &split->test};
    struct training training = {plan->arch, plan->seed, plan->epochs, &split->train, {NULL}};
    for (size_t part = 0; part < MAX_WATCHED; part++) {
        if (!parts[part]->count)
            continue;
        training.watched[part] = parts[part];
        if (!scorer_init(&final->scorers[part], parts[part], part, error))
            return false;
    }
    return choice_init(&final->held_out, result_scored_part(split), error) &&
           choice_init(&final->paper, result_scored_part(split), error) &&
           trainer_start(final->trainer, &training, error) && score_epoch(final, 0, error);
}

static bool retrain(struct final *final, const struct final_plan *plan, struct error *error) {
    struct progress progress = progress_start("epochs", (double)plan->epochs, plan->quiet);
    bool ok = true;
    size_t updates = 1;
    for (size_t epoch = 1; ok && updates && epoch <= plan->epochs; epoch++) {
        ok = trainer_epoch(final->trainer, &updates, error) && score_epoch(final, epoch, error);
        json_array_append_new(final->updates, json_integer((json_int_t)updates));
        progress_update(&progress, (double)epoch, NULL);
    }
    progress_end(&progress);
    return ok;
}

static void add_choice(json_t *result, const char *protocol, const struct choice *choice,
                       const struct split *split) {
    json_t *outcome = result_add_outcome(result, protocol, &choice->outcome, split);
    json_object_set_new(outcome, "epoch", json_integer((json_int_t)choice->epoch));
}

static json_t *describe(const struct final *final, const struct final_plan *plan) {
    json_t *result = result_create("hdc", arch_format(&plan->arch).text, plan->seed, final->split);
    json_object_set_new(result, "epochs", json_integer((json_int_t)plan->epochs));
    add_choice(result, "held_out", &final->held_out, final->split);
    if (final->split->test.count)
        add_choice(result, "paper", &final->paper, final->split);
    json_object_set_new(result, "curve",
                        json_pack("{sOsOsO}", "valid", final->curves[VALID], "test",
                                  final->curves[TEST], "updates", final->updates));
    return result;
}

static void final_free(struct final *final) {
    for (size_t part = 0; part < MAX_WATCHED; part++) {
        scorer_free(&final->scorers[part]);
        json_decref(final->curves[part]);
    }
    json_decref(final->updates);
    free(final->held_out.outcome.classes);
    free(final->held_out.outcome.scores);
    free(final->paper.outcome.classes);
    free(final->paper.outcome.scores);
    trainer_free(final->trainer);
}

json_t *final_run(const struct final_plan *plan, const struct split *split,
                  const struct compute *compute, struct error *error) {
    struct trainer *trainer = trainer_create(compute, error);
    if (!trainer)
        return NULL;
    struct final final = {split, trainer, .curves = {json_array(), json_array()},
                          .updates = json_array()};
    json_t *result = NULL;
    if (start(&final, plan, error) && retrain(&final, plan, error)) {
        result = describe(&final, plan);
        if (!result)
            error_set(error, "out of memory");
    }
    final_free(&final);
    return result;
}
