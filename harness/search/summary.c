#include "search/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static json_t *data_json(const struct task *task) {
    const struct split *parts = &task->parts;
    json_t *classes = json_array();
    for (size_t c = 0; c < parts->train.class_count; c++)
        json_array_append_new(classes, json_string(parts->train.classes[c]));
    return json_pack("{ss sI sI sI so ss}", "split", task->own_split ? "stratified" : "file",
                     "train", (json_int_t)parts->train.count, "valid",
                     (json_int_t)parts->valid.count, "test", (json_int_t)parts->test.count,
                     "classes", classes, "digest",
                     samples_digest(&parts->train, &parts->valid).hex);
}

static json_t *best_json(const struct search *search) {
    const struct episode *best = &search->episodes[search->best];
    return json_pack("{ss sf sI so}", "arch", arch_format(&best->arch).text, "reward",
                     search_reward(search, search->best), "episode", (json_int_t)search->best + 1,
                     "scores", trial_scores_json(&search->trials[best->trial]));
}

static json_t *final_json(const struct summary *summary) {
    if (!summary->trained)
        return NULL;
    return json_pack("{so sI sI}", "seed", seed_json(summary->winner.model.seed), "epochs",
                     (json_int_t)summary->final_epochs, "samples",
                     (json_int_t)task_whole(summary->task)->count);
}

static json_t *test_json(const struct summary *summary) {
    if (!summary->tested)
        return NULL;
    const struct corpus *test = &summary->task->parts.test;
    double auc = summary->winner.roc_auc;
    json_t *result = json_pack("{sI sf}", "samples", (json_int_t)test->count, "accuracy",
                               summary->winner.accuracy);
    if (test->class_count == 2)
        json_object_set_new(result, "roc_auc", isnan(auc) ? json_null() : json_real(auc));
    return result;
}

static json_t *timing_json(const struct summary *summary) {
    json_t *trials = json_array();
    for (size_t t = 0; t < summary->search.trial_count; t++) {
        const struct trial *trial = &summary->search.trials[t];
        json_array_append_new(trials,
                              json_pack("{ss sI sf sf}", "arch", arch_format(&trial->arch).text,
                                        "dim", (json_int_t)trial->arch.dim, "reward",
                                        trial_reward(trial), "seconds", trial->seconds));
    }
    return json_pack("{sf ss si sI so}", "seconds", summary->seconds, "isa",
                     summary->compute->kernels->name, "threads", summary->compute->threads,
                     "resumed", (json_int_t)summary->resumed, "trials", trials);
}

json_t *summary_json(const struct summary *summary, struct error *error) {
    const struct search_settings *settings = summary->settings;
    const struct search *search = &summary->search;
    char *choices = space_format(&settings->space, error);
    if (!choices)
        return NULL;
    json_t *seeds = json_array();
    for (size_t s = 0; s < SEED_COUNT; s++)
        json_array_append_new(seeds, seed_json(trial_seed(settings->seed, s)));
    json_t *result = json_pack(
        "{ss ss ss sI so so sI ss so so sI so* so* so so}", "strategy",
        strategy_name(settings->strategy), "space", settings->space.name, "choices", choices,
        "points", (json_int_t)space_size(&settings->space), "seed", seed_json(settings->seed),
        "trial_seeds", seeds, "epochs", (json_int_t)settings->epochs, "metric",
        task_metric(&summary->task->parts.valid), "data", data_json(summary->task), "best",
        best_json(search), "distinct", (json_int_t)search->trial_count, "final",
        final_json(summary), "test", test_json(summary), "episodes", search_episodes_json(search),
        "timing", timing_json(summary));
    free(choices);
    if (!result)
        error_set(error, "out of memory");
    return result;
}

void summary_print(const struct summary *summary, FILE *stream) {
    const struct search *search = &summary->search;
    const struct split *parts = &summary->task->parts;
    fprintf(stream, "data      %zu training and %zu validation samples (%s), %zu classes\n",
            parts->train.count, parts->valid.count,
            summary->task->own_split ? "a stratified split" : "as marked",
            parts->train.class_count);
    fprintf(stream, "episodes  %zu (%s), with %zu distinct architectures\n", search->episode_count,
            strategy_name(summary->settings->strategy), search->trial_count);
    fprintf(stream, "best      %s\n", arch_format(&search->episodes[search->best].arch).text);
    fprintf(stream, "reward    %.4f in episode %zu (validation %s, mean of %d seeds)\n",
            search_reward(search, search->best), search->best + 1,
            parts->train.class_count == 2 ? "ROC-AUC" : "accuracy", SEED_COUNT);
    if (summary->trained)
        fprintf(stream, "model     trained on %zu samples with --seed %" PRIu64 " --epochs %zu\n",
                task_whole(summary->task)->count, summary->winner.model.seed,
                summary->final_epochs);
    if (!summary->tested)
        return;
    fprintf(stream, "test      accuracy %.4f", summary->winner.accuracy);
    if (!isnan(summary->winner.roc_auc))
        fprintf(stream, ", ROC-AUC %.4f", summary->winner.roc_auc);
    fprintf(stream, ", on %zu samples that the search never saw\n", parts->test.count);
}
