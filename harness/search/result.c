#include "search/result.h"

#include "search/score.h"
#include "search/search.h"

const struct corpus *result_scored_part(const struct split *split) {
    return split->test.count ? &split->test : &split->valid;
}

static json_t *class_array(const uint32_t *classes, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(classes[i]));
    return array;
}

static json_t *sample_counts(const struct split *split) {
    json_t *counts =
        json_pack("{sIsIsI}", "train", (json_int_t)split->train.count, "valid",
                  (json_int_t)split->valid.count, "test", (json_int_t)split->test.count);
    if (split->train.class_count == 2) {
        json_int_t positives = 0;
        for (size_t i = 0; i < split->valid.count; i++)
            positives += split->valid.labels[i];
        json_object_set_new(counts, "valid_positive", json_integer(positives));
    }
    return counts;
}

json_t *result_create(const char *method, const char *settings, uint64_t seed,
                      const struct split *split) {
    const struct corpus *scored = result_scored_part(split);
    json_t *classes = json_array();
    for (size_t c = 0; c < split->train.class_count; c++)
        json_array_append_new(classes, json_string(split->train.classes[c]));
    return json_pack("{ss si ss ss so ss so so so}", "format", RESULT_FORMAT, "version",
                     RESULT_VERSION, "method", method, "settings", settings, "seed",
                     seed_json(seed), "metric", task_metric(&split->train), "classes", classes,
                     "samples", sample_counts(split), "truth",
                     class_array(scored->labels, scored->count));
}

json_t *result_add_outcome(json_t *result, const char *protocol,
                           const struct outcome_scores *outcome, const struct split *split) {
    size_t count = result_scored_part(split)->count;
    json_t *entry =
        json_pack("{sososo}", "valid", real_or_null(outcome->valid), "test",
                  real_or_null(outcome->test), "predicted", class_array(outcome->classes, count));
    if (outcome->scores) {
        json_t *scores = json_array();
        for (size_t i = 0; i < count; i++)
            json_array_append_new(scores, json_real(outcome->scores[i]));
        json_object_set_new(entry, "scores", scores);
    }
    return json_object_set_new(result, protocol, entry) == 0 ? entry : NULL;
}
