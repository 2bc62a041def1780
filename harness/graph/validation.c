#include "graph/validation.h"

#include "base/progress.h"

#include <omp.h>
#include <stdlib.h>

enum { MAX_FOLDS_AT_ONCE = 64 };

static bool has_two_classes(const struct graphs *graphs, const uint32_t *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (graphs->classes[items ? items[i] : i] != graphs->classes[items ? items[0] : 0])
            return true;
    }
    return false;
}

bool cv_check(const struct graphs *graphs, struct error *error) {
    if (graphs->count < OUTER_FOLDS)
        return FAIL(error, "%d folds need as many graphs, but there are %zu", OUTER_FOLDS,
                    graphs->count);
    return has_two_classes(graphs, NULL, graphs->count) ||
           FAIL(error, "all graphs have the same class, so there is nothing to learn");
}

/* Trains with the chosen settings, and gives the loss on the partition's test graphs. */
static bool fit_choice(struct classifier *classifier, const uint32_t *classes,
                       const struct selection *choice, struct partition partition, enum loss kind,
                       double *loss, struct error *error) {
    if (!classifier_load(classifier, choice->gram, classes, partition.train, partition.test, error))
        return false;
    classifier_fit(classifier, choice->cost);
    return classifier_loss(classifier, classes, partition.test, kind, loss, error);
}

static bool test_folds(struct fitters *fitters, const struct nested_fold *folds,
                       const struct selection *choices, size_t count, struct fold_outcome *outcomes,
                       struct error *error) {
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(fitters->threads)
    for (size_t i = 0; i < count; i++) {
        struct error own;
        double mistakes = 0, judged = 0;
        if (!fit_choice(&fitters->classifiers[omp_get_thread_num()], fitters->graphs->classes,
                        &choices[i], folds[i].outer, LOSS_MISTAKES, &mistakes, &own)) {
#pragma omp critical(graph_validation)
            ok = FAIL(error, "%s", own.message);
        }
        for (size_t p = 0; p < choices[i].partition_count; p++)
            judged += (double)choices[i].partitions[p].test.count;
        outcomes[i].setting = choices[i].gram->setting;
        outcomes[i].cost = choices[i].cost;
        outcomes[i].inner_accuracy = (judged - choices[i].loss) / judged;
        outcomes[i].tested = folds[i].outer.test.count;
        outcomes[i].correct = outcomes[i].tested - (size_t)mistakes;
    }
    fitters->fits += count;
    return ok;
}

static bool run_folds(struct fitters *fitters, const struct gram_set *grams,
                      const struct cv_plan *plan, size_t first, size_t count,
                      struct fold_outcome *outcomes, struct error *error) {
    struct nested_fold folds[MAX_FOLDS_AT_ONCE] = {0};
    struct selection choices[MAX_FOLDS_AT_ONCE];
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        outcomes[i].repeat = (first + i) / plan->folds;
        outcomes[i].fold = (first + i) % plan->folds;
        ok = nested_fold_make(fitters->graphs, plan->seed, outcomes[i].repeat, outcomes[i].fold,
                              plan->inner_size, &folds[i], error);
        choices[i] = (struct selection){folds[i].inner, .partition_count = plan->inner_folds};
    }
    ok = ok && select_settings(fitters, grams, LOSS_MISTAKES, choices, count, error) &&
         test_folds(fitters, folds, choices, count, outcomes, error);
    for (size_t i = 0; i < count; i++)
        nested_fold_free(&folds[i]);
    return ok;
}

bool cv_run(struct fitters *fitters, const struct gram_set *grams, const struct cv_plan *plan,
            size_t first, size_t count, bool quiet, struct fold_outcome *outcomes,
            struct error *error) {
    struct progress progress = progress_start("folds", (double)count, quiet);
    size_t step = min_size((size_t)fitters->threads, MAX_FOLDS_AT_ONCE);
    bool ok = true;
    for (size_t done = 0; ok && done < count; done += step) {
        progress_update(&progress, (double)done, NULL);
        ok = run_folds(fitters, grams, plan, first + done, min_size(step, count - done),
                       outcomes + done, error);
    }
    progress_end(&progress);
    return ok;
}

static bool check_parts(const struct graphs *graphs, const struct fixed_split *split,
                        struct error *error) {
    static const char *const names[GRAPH_PARTS] = {"training", "validation", "test"};
    for (int p = 0; p < GRAPH_PARTS; p++) {
        struct graph_list part = split->parts[p];
        if (part.count == 0)
            return FAIL(error, "the split has no %s graphs", names[p]);
        bool ranked = p == GRAPH_VALID && graphs->class_count == 2;
        if ((p == GRAPH_TRAIN || ranked) && !has_two_classes(graphs, part.items, part.count))
            return FAIL(error, "the split's %s graphs all have the same class", names[p]);
    }
    return true;
}

bool fixed_split_read(const char *folder, const struct graphs *graphs, struct fixed_split *split,
                      struct error *error) {
    *split = (struct fixed_split){0};
    uint32_t *parts = graphs_read_split(folder, graphs->count, error);
    bool ok = parts != NULL;
    for (uint32_t p = 0; ok && p < GRAPH_PARTS; p++) {
        struct graph_list *list = &split->parts[p];
        list->items = allocate(graphs->count, sizeof *list->items, error);
        ok = list->items != NULL;
        for (uint32_t g = 0; ok && g < graphs->count; g++) {
            if (parts[g] == p)
                list->items[list->count++] = g;
        }
    }
    free(parts);
    return ok && (check_parts(graphs, split, error) || FAIL_WITHIN(error, "%s", folder));
}

void fixed_split_free(struct fixed_split *split) {
    for (int p = 0; p < GRAPH_PARTS; p++)
        free(split->parts[p].items);
}

static double score_of(enum loss kind, double loss, struct graph_list part) {
    double worst = kind == LOSS_RANKING ? 1 : (double)part.count;
    return (worst - loss) / worst;
}

bool fixed_split_run(struct fitters *fitters, const struct gram_set *grams,
                     const struct fixed_split *split, struct fixed_outcome *outcome,
                     struct error *error) {
    enum loss kind = fitters->graphs->class_count == 2 ? LOSS_RANKING : LOSS_MISTAKES;
    struct partition valid = {split->parts[GRAPH_TRAIN], split->parts[GRAPH_VALID]};
    struct partition test = {split->parts[GRAPH_TRAIN], split->parts[GRAPH_TEST]};
    struct selection choice = {&valid, .partition_count = 1};
    double loss;
    if (!select_settings(fitters, grams, kind, &choice, 1, error) ||
        !fit_choice(fitters->classifiers, fitters->graphs->classes, &choice, test, kind, &loss,
                    error))
        return false;
    *outcome = (struct fixed_outcome){choice.gram->setting, choice.cost,
                                      score_of(kind, choice.loss, valid.test),
                                      score_of(kind, loss, test.test), fitters->classifiers};
    return true;
}
