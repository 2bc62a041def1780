#include "check/figures.h"

#include "base/memory.h"
#include "data/classes.h"
#include "data/tokens.h"
#include "search/fit.h"
#include "search/search.h"
#include "search/task.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct model_input {
    struct training training;
    struct split parts; /* `test` is what gets scored */
};

static bool read_data(const struct check_case *c, const char *path, const char *tokens,
                      struct dataset *dataset, struct error *error) {
    const struct data_source source = {path, c->text_column, c->label_column, tokens};
    return dataset_read(&source, dataset, error);
}

static bool read_test_file(const struct check_case *c, const char *path, struct split *parts,
                           struct error *error) {
    struct dataset dataset;
    if (!read_data(c, path, token_mode_name(parts->train.mode), &dataset, error))
        return false;
    bool ok = dataset_take(&dataset, "test", &parts->test, error);
    dataset_free(&dataset);
    return ok;
}

/* Scores the case's own test data; else the rows marked test; else a seeded fifth of each class. */
static bool take_parts(const struct check_case *c, struct dataset *dataset, const char *test,
                       struct split *parts, struct error *error) {
    if (test)
        return dataset_take(dataset, "train", &parts->train, error) &&
               read_test_file(c, test, parts, error);
    if (dataset->parts.test.count > 0)
        return dataset_take(dataset, "train", &parts->train, error) &&
               dataset_take(dataset, "test", &parts->test, error);
    if (!dataset_split(dataset, &(struct split_rule){.seed = c->seed}, parts, error))
        return false;
    *parts = (struct split){parts->train, parts->test, parts->valid};
    return parts->test.count > 0 || FAIL(error, "the classes are too small to set a fifth aside");
}

static bool keep_first_of_each_class(struct corpus *corpus, size_t limit, struct error *error) {
    if (limit == 0)
        return true;
    struct corpus kept = {.mode = corpus->mode};
    size_t *seen = allocate(corpus->class_count, sizeof *seen, error);
    bool ok = seen && corpus_set_classes(&kept, corpus->classes, corpus->class_count, error);
    for (size_t i = 0; ok && i < corpus->count; i++) {
        if (seen[corpus->labels[i]]++ < limit)
            ok = corpus_append(&kept, corpus->tokens + corpus->starts[i], corpus_length(corpus, i),
                               corpus->labels[i], error);
    }
    free(seen);
    corpus_free(corpus);
    *corpus = kept;
    return ok;
}

static bool load_model(const struct check_case *c, const char *data, const char *test, void *opaque,
                       struct error *error) {
    struct model_input *input = opaque;
    struct split *parts = &input->parts;
    input->training = (struct training){arch_default, c->seed, c->epochs, .train = &parts->train};
    struct dataset dataset;
    if ((c->arch && !arch_parse(c->arch, &input->training.arch, error)) ||
        !read_data(c, data, c->tokens, &dataset, error))
        return false;
    bool ok = take_parts(c, &dataset, test, parts, error);
    dataset_free(&dataset);
    return ok &&
           corpus_align(&parts->test, parts->train.classes, parts->train.class_count, error) &&
           keep_first_of_each_class(&parts->train, c->train_limit, error) &&
           keep_first_of_each_class(&parts->test, c->test_limit, error);
}

static json_t *run_model(const void *opaque, const struct compute *compute, struct error *error) {
    const struct model_input *input = opaque;
    struct fit fit;
    struct digest predictions;
    size_t size;
    uint8_t *file = NULL;
    if (fit_train(&input->training, compute, true, &fit, error) &&
        fit_score(&fit, &input->parts.test, compute, &predictions, error))
        file = model_serialise(&fit.model, &size, error);
    model_free(&fit.model);
    if (!file)
        return NULL;
    json_t *figures = json_pack("{sf so* sI ss ss ss}", "accuracy", fit.accuracy, "roc_auc",
                                isnan(fit.roc_auc) ? NULL : json_real(fit.roc_auc), "updates",
                                (json_int_t)fit.updates, "samples",
                                samples_digest(&input->parts.train, &input->parts.test).hex,
                                "model", digest_of(file, size).hex, "predictions", predictions.hex);
    free(file);
    return figures;
}

static void release_model(void *input) {
    split_free(&((struct model_input *)input)->parts);
}

const struct case_runner model_runner = {sizeof(struct model_input), load_model, run_model,
                                         release_model};

struct search_input {
    struct search_settings settings;
    struct task task;
};

static bool load_search(const struct check_case *c, const char *data, const char *test,
                        void *opaque, struct error *error) {
    (void)test;
    struct search_input *input = opaque;
    struct search_settings *settings = &input->settings;
    *settings =
        (struct search_settings){.seed = c->seed, .epochs = c->epochs, .episodes = c->episodes};
    struct dataset dataset;
    if (!space_make(&(struct space_request){c->space, c->arch, c->choices}, &settings->space,
                    error) ||
        (c->strategy && !strategy_parse(c->strategy, &settings->strategy, error)) ||
        !read_data(c, data, c->tokens, &dataset, error))
        return false;
    const struct split_rule rule = {c->seed, c->per_class, 0};
    bool ok = task_make(&dataset, &rule, false, &input->task, error);
    dataset_free(&dataset);
    return ok;
}

static struct digest episodes_digest(const struct search *search) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t e = 0; e < search->episode_count; e++) {
        struct arch_text arch = arch_format(&search->episodes[e].arch);
        double reward = search_reward(search, e);
        sha256_update(&hash, strlen(arch.text) + 1, (const uint8_t *)arch.text);
        sha256_update(&hash, sizeof reward, (const uint8_t *)&reward);
    }
    return digest_finish(&hash);
}

static json_t *run_search(const void *opaque, const struct compute *compute, struct error *error) {
    const struct search_input *input = opaque;
    const struct split *parts = &input->task.parts;
    struct search search;
    json_t *figures = NULL;
    if (search_run(&input->settings, parts, compute, NULL, true, &search, error))
        figures = json_pack("{sf ss ss ss}", "reward", search_reward(&search, search.best), "best",
                            arch_format(&search.episodes[search.best].arch).text, "samples",
                            samples_digest(&parts->train, &parts->valid).hex, "episodes",
                            episodes_digest(&search).hex);
    search_free(&search);
    return figures;
}

static void release_search(void *input) {
    task_free(&((struct search_input *)input)->task);
}

const struct case_runner search_runner = {sizeof(struct search_input), load_search, run_search,
                                          release_search};
