#include "search/task.h"

#include "data/classes.h"

#include <string.h>

static bool append_all(struct corpus *corpus, const struct corpus *more, struct error *error) {
    for (size_t i = 0; i < more->count; i++) {
        if (!corpus_append(corpus, more->tokens + more->starts[i], corpus_length(more, i),
                           more->labels[i], error))
            return false;
    }
    return true;
}

static bool set_test_aside(struct split *parts, const struct split_rule *rule,
                           struct error *error) {
    struct split drawn = {0};
    const struct split_rule uncapped = {rule->seed, 0, rule->test_percent};
    bool ok = split_stratified(&parts->train, &uncapped, &drawn, error) &&
              append_all(&drawn.train, &drawn.valid, error);
    if (ok && drawn.test.count == 0)
        ok = FAIL(error, "%zu samples are too few to set %u%% aside for a test", parts->train.count,
                  rule->test_percent);
    if (ok) {
        struct split before = *parts;
        *parts = (struct split){drawn.train, before.valid, drawn.test};
        drawn = (struct split){before.train, drawn.valid, before.test};
    }
    split_free(&drawn);
    return ok;
}

static bool copy_corpus(const struct corpus *from, struct corpus *to, struct error *error) {
    to->mode = from->mode;
    return corpus_set_classes(to, from->classes, from->class_count, error) &&
           append_all(to, from, error) && corpus_drop_unused_classes(to, error);
}

static bool check_validation(const struct corpus *valid, struct error *error) {
    if (valid->class_count < 2)
        return FAIL(error, "all training samples have the label '%s'; a search needs two classes",
                    valid->classes[0]);
    if (valid->count == 0)
        return FAIL(error, "no sample is left for validation: a class needs at least two");
    size_t second = 0;
    for (size_t i = 0; i < valid->count; i++)
        second += valid->labels[i] == 1;
    if (valid->class_count == 2 && (second == 0 || second == valid->count))
        return FAIL(error,
                    "class '%s' has no validation sample, so there is no ROC-AUC to search by",
                    valid->classes[second == 0]);
    return true;
}

bool task_make(struct dataset *dataset, const struct split_rule *rule, bool keep_whole,
               struct task *task, struct error *error) {
    struct split *given = &dataset->parts;
    *task = (struct task){.own_split = given->valid.count == 0};
    if (rule->test_percent && given->train.count > 0 && given->test.count == 0 &&
        !set_test_aside(given, rule, error))
        return false;
    if (keep_whole && task->own_split && !copy_corpus(&given->train, &task->whole, error))
        return false;
    const struct split_rule rest = {rule->seed, rule->per_class, 0};
    return dataset_split(dataset, &rest, &task->parts, error) &&
           check_validation(&task->parts.valid, error);
}

void task_free(struct task *task) {
    split_free(&task->parts);
    corpus_free(&task->whole);
}

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "digests of samples are defined on little-endian numbers"
#endif

static void add_corpus(struct sha256_ctx *hash, const struct corpus *corpus) {
    const uint32_t counts[] = {(uint32_t)corpus->class_count, (uint32_t)corpus->count};
    sha256_update(hash, sizeof counts, (const uint8_t *)counts);
    for (size_t c = 0; c < corpus->class_count; c++)
        sha256_update(hash, strlen(corpus->classes[c]) + 1, (const uint8_t *)corpus->classes[c]);
    for (size_t i = 0; i < corpus->count; i++) {
        const uint32_t head[] = {corpus->labels[i], (uint32_t)corpus_length(corpus, i)};
        sha256_update(hash, sizeof head, (const uint8_t *)head);
        sha256_update(hash, head[1] * sizeof(uint32_t),
                      (const uint8_t *)(corpus->tokens + corpus->starts[i]));
    }
}

struct digest samples_digest(const struct corpus *train, const struct corpus *scored) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    add_corpus(&hash, train);
    add_corpus(&hash, scored);
    return digest_finish(&hash);
}
