#include "graph/selection.h"

#include "data/metrics.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

bool fitters_open(struct fitters *fitters, const struct graphs *graphs,
                  const struct compute *compute, struct error *error) {
    size_t room = compute->memory / classifier_bytes(graphs->count, 0);
    *fitters = (struct fitters){.graphs = graphs};
    fitters->threads = (int)max_size(min_size((size_t)compute->threads, room), 1);
    fitters->classifiers = allocate((size_t)fitters->threads, sizeof *fitters->classifiers, error);
    return fitters->classifiers != NULL;
}

void fitters_close(struct fitters *fitters) {
    for (int t = 0; fitters->classifiers && t < fitters->threads; t++)
        classifier_free(&fitters->classifiers[t]);
    free(fitters->classifiers);
    fitters->classifiers = NULL;
}

bool classifier_loss(const struct classifier *classifier, const uint32_t *classes,
                     struct graph_list test, enum loss kind, double *loss, struct error *error) {
    *loss = 0;
    if (kind == LOSS_MISTAKES) {
        for (size_t i = 0; i < test.count; i++)
            *loss += classifier->predicted[i] != classes[test.items[i]];
        return true;
    }
    uint32_t *truth = allocate(test.count, sizeof *truth, error);
    for (size_t i = 0; truth && i < test.count; i++)
        truth[i] = classes[test.items[i]];
    double auc = 0;
    bool ok = truth && metric_roc_auc(truth, classifier->scores, test.count, &auc, error);
    *loss = 1 - auc;
    free(truth);
    return ok;
}

static bool beats(double loss, const struct gram *gram, const struct selection *best) {
    return loss < best->loss || (loss == best->loss && gram < best->gram);
}

/* Losses only grow, so a C that is already behind the best choice cannot win. Only the largest
 * ones are dropped, which are the dearest to fit: dropping a smaller one could change which fit a
 * larger one reuses, and with it the outcome would depend on the threads' timing. */
static size_t costs_in_play(const double *losses, size_t count, const struct gram *gram,
                            const struct selection *selection) {
#pragma omp critical(graph_selection)
    while (count > 0 && !beats(losses[count - 1], gram, selection))
        count--;
    return count;
}

static bool try_gram(struct fitters *fitters, const struct gram *gram, enum loss kind,
                     struct selection *selection, struct error *error) {
    struct classifier *classifier = &fitters->classifiers[omp_get_thread_num()];
    const uint32_t *classes = fitters->graphs->classes;
    double losses[COST_COUNT] = {0};
    size_t count = COST_COUNT, fits = 0;
    for (size_t p = 0; p < selection->partition_count && count > 0; p++) {
        struct partition partition = selection->partitions[p];
        if (!classifier_load(classifier, gram, classes, partition.train, partition.test, error))
            return false;
        double loss = 0;
        for (size_t c = 0; c < count; c++) {
            if (c == 0 || !classifier->unbounded) {
                classifier_fit(classifier, classifier_costs[c]);
                fits++;
                if (!classifier_loss(classifier, classes, partition.test, kind, &loss, error))
                    return false;
            }
            losses[c] += loss;
        }
        count = costs_in_play(losses, count, gram, selection);
    }
#pragma omp critical(graph_selection)
    {
        fitters->fits += fits;
        for (size_t c = 0; c < count; c++) {
            if (beats(losses[c], gram, selection))
                *selection = (struct selection){selection->partitions, selection->partition_count,
                                                gram, classifier_costs[c], losses[c]};
        }
    }
    return true;
}

/* A matrix that equals an earlier one could only tie with it, and lose. */
static bool is_repeat(const struct gram_set *grams, size_t index) {
    const struct gram *gram = &grams->items[index];
    for (const struct gram *other = grams->items; other < gram; other++) {
        if (other->entries == gram->entries ||
            memcmp(other->entries, gram->entries, triangle(gram->size) * sizeof(double)) == 0)
            return true;
    }
    return false;
}

bool select_settings(struct fitters *fitters, const struct gram_set *grams, enum loss loss,
                     struct selection *selections, size_t count, struct error *error) {
    for (size_t s = 0; s < count; s++) {
        selections[s].gram = grams->items;
        selections[s].cost = classifier_costs[0];
        selections[s].loss = INFINITY;
    }
    bool ok = true;
    /* Long walks go first. They tend to score well, and then the short ones, whose matrices have
     * low rank and are slow to fit, can be dropped early. */
#pragma omp parallel for schedule(dynamic) num_threads(fitters->threads)
    for (size_t task = 0; task < count * grams->count; task++) {
        size_t index = grams->count - 1 - task / count;
        struct error own;
        if (!is_repeat(grams, index) &&
            !try_gram(fitters, &grams->items[index], loss, &selections[task % count], &own)) {
#pragma omp critical(graph_selection)
            ok = FAIL(error, "%s", own.message);
        }
    }
    return ok;
}
