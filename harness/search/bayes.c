#include "search/bayes.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "data/classes.h"
#include "data/metrics.h"
#include "search/grams.h"
#include "search/result.h"

#include <math.h>
#include <stdlib.h>

enum { SMOOTHINGS = 8, TABULATED_COUNTS = 1 << 14 };
static const double smoothings[SMOOTHINGS] = {3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001};

/* A number for each smoothing. One pass over the grams serves them all. */
struct lanes {
    double of[SMOOTHINGS];
};

/* With smoothing a, V distinct grams and N in the class, a gram counted n times there has the
 * probability (n + a) / (N + aV) = a / (N + aV) * (1 + n / a). The first factor is the class's
 * floor, so only the classes that hold the gram need a visit. All are kept as logarithms. */
struct bayes {
    struct gram_index grams;
    size_t class_count;
    double *priors;
    struct lanes *floors; /* by class */
    struct lanes *gains;  /* by count */
};

static struct lanes gain_of(uint32_t count) {
    struct lanes gain;
    for (size_t s = 0; s < SMOOTHINGS; s++)
        gain.of[s] = portable_log(1 + count / smoothings[s]);
    return gain;
}

static void bayes_free(struct bayes *bayes) {
    gram_index_free(&bayes->grams);
    free(bayes->priors);
    free(bayes->floors);
    free(bayes->gains);
}

/* Call bayes_free() even if this fails. */
static bool bayes_fit(struct bayes *bayes, const struct corpus *train, size_t length,
                      struct error *error) {
    *bayes = (struct bayes){.class_count = train->class_count};
    bayes->priors = allocate(train->class_count, sizeof *bayes->priors, error);
    bayes->floors = allocate(train->class_count, sizeof *bayes->floors, error);
    bayes->gains = allocate(TABULATED_COUNTS, sizeof *bayes->gains, error);
    size_t *sizes = corpus_class_sizes(train, error);
    bool ok = bayes->priors && bayes->floors && bayes->gains && sizes &&
              gram_index_build(&bayes->grams, train, length, error);
    for (size_t c = 0; ok && c < train->class_count; c++) {
        bayes->priors[c] = portable_log((double)sizes[c] / (double)train->count);
        for (size_t s = 0; s < SMOOTHINGS; s++) {
            double spread = smoothings[s] * (double)bayes->grams.distinct;
            bayes->floors[c].of[s] =
                portable_log(smoothings[s] / ((double)bayes->grams.totals[c] + spread));
        }
    }
    size_t counts = min_size(TABULATED_COUNTS, corpus_token_count(train) + 1);
    for (uint32_t count = 1; ok && count < counts; count++)
        bayes->gains[count] = gain_of(count);
    free(sizes);
    return ok;
}

static void add_gram(const struct bayes *bayes, const struct gram_slot *slot, struct lanes *sums) {
    for (uint32_t k = 0; k < slot->classes; k++) {
        struct gram_count entry = bayes->grams.counts[slot->first + k];
        struct lanes gain =
            entry.count < TABULATED_COUNTS ? bayes->gains[entry.count] : gain_of(entry.count);
        for (size_t s = 0; s < SMOOTHINGS; s++)
            sums[entry.class].of[s] += gain.of[s];
    }
}

/* Each class's log-probability. A gram that training never saw says nothing, and is skipped. */
static void weigh_sample(const struct bayes *bayes, const struct corpus *set, size_t sample,
                         struct lanes *sums) {
    for (size_t c = 0; c < bayes->class_count; c++)
        sums[c] = (struct lanes){{0}};
    struct gram_cursor cursor = {&bayes->grams, set, sample, 0, {0}};
    double known = 0;
    for (size_t count; (count = gram_cursor_next(&cursor));) {
        for (size_t g = 0; g < count; g++) {
            const struct gram_slot *slot = gram_find(&bayes->grams, cursor.keys[g]);
            known += slot->classes != 0;
            add_gram(bayes, slot, sums);
        }
    }
    for (size_t c = 0; c < bayes->class_count; c++) {
        for (size_t s = 0; s < SMOOTHINGS; s++)
            sums[c].of[s] += bayes->priors[c] + known * bayes->floors[c].of[s];
    }
}

/* The arrays hold a whole set's predictions for each smoothing in turn. */
struct verdicts {
    uint32_t *classes;
    double *scores;
    struct lanes metric;
};

static void verdicts_free(struct verdicts *verdicts) {
    free(verdicts->classes);
    free(verdicts->scores);
}

static bool bayes_score(const struct bayes *bayes, const struct corpus *set,
                        struct verdicts *verdicts, struct error *error) {
    verdicts->classes = allocate(set->count, SMOOTHINGS * sizeof(uint32_t), error);
    verdicts->scores = allocate(set->count, SMOOTHINGS * sizeof(double), error);
    struct lanes *sums = allocate(bayes->class_count, sizeof *sums, error);
    bool ok = verdicts->classes && verdicts->scores && sums;
    for (size_t i = 0; ok && i < set->count; i++) {
        weigh_sample(bayes, set, i, sums);
        for (size_t s = 0; s < SMOOTHINGS; s++) {
            uint32_t best = 0;
            for (uint32_t c = 1; c < bayes->class_count; c++)
                best = sums[c].of[s] > sums[best].of[s] ? c : best;
            verdicts->classes[s * set->count + i] = best;
            verdicts->scores[s * set->count + i] = sums[1].of[s] - sums[0].of[s];
        }
    }
    free(sums);
    for (size_t s = 0; ok && s < SMOOTHINGS; s++) {
        double *metric = &verdicts->metric.of[s];
        size_t at = s * set->count;
        if (set->class_count == 2)
            ok = metric_roc_auc(set->labels, verdicts->scores + at, set->count, metric, error);
        else
            *metric = metric_accuracy(set->labels, verdicts->classes + at, set->count);
    }
    return ok;
}

/* Call verdicts_free() even if this fails. */
static bool fit_and_score(const struct corpus *train, size_t length, const struct corpus *set,
                          struct verdicts *verdicts, struct error *error) {
    struct bayes bayes;
    bool ok = bayes_fit(&bayes, train, length, error) && bayes_score(&bayes, set, verdicts, error);
    bayes_free(&bayes);
    return ok;
}

/* Sets grid[n] to the validation scores of the length n + 1. */
static bool tune(const struct split *split, size_t longest, int threads, struct lanes *grid,
                 struct error *error) {
    bool ok = true;
    /* The longest grams are the dearest, so they start first. */
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < longest; i++) {
        struct verdicts verdicts = {0};
        struct error cause;
        if (!fit_and_score(&split->train, longest - i, &split->valid, &verdicts, &cause)) {
#pragma omp critical
            ok = FAIL(error, "%s", cause.message);
        }
        grid[longest - i - 1] = verdicts.metric;
        verdicts_free(&verdicts);
    }
    return ok;
}

struct setting {
    size_t length, smoothing;
    double valid;
};

static struct setting best_setting(const struct lanes *grid, size_t longest) {
    struct setting best = {1, 0, grid[0].of[0]};
    for (size_t n = 0; n < longest; n++) {
        for (size_t s = 0; s < SMOOTHINGS; s++) {
            if (grid[n].of[s] > best.valid)
                best = (struct setting){n + 1, s, grid[n].of[s]};
        }
    }
    return best;
}

static json_t *describe(const struct bayes_plan *plan, const struct split *split,
                        const struct lanes *grid, struct setting best,
                        const struct verdicts *verdicts) {
    char settings[64];
    snprintf(settings, sizeof settings, "gram=%zu,smoothing=%g", best.length,
             smoothings[best.smoothing]);
    json_t *result = result_create("bayes", settings, plan->seed, split);
    size_t at = best.smoothing * result_scored_part(split)->count;
    struct outcome_scores outcome = {
        best.valid, split->test.count ? verdicts->metric.of[best.smoothing] : NAN,
        verdicts->classes + at, split->train.class_count == 2 ? verdicts->scores + at : NULL};
    result_add_outcome(result, "held_out", &outcome, split);
    json_t *tried = json_array();
    for (size_t n = 0; n < plan->longest; n++) {
        for (size_t s = 0; s < SMOOTHINGS; s++)
            json_array_append_new(tried,
                                  json_pack("{sisfso}", "gram", (int)n + 1, "smoothing",
                                            smoothings[s], "valid", real_or_null(grid[n].of[s])));
    }
    json_object_set_new(result, "tried", tried);
    return result;
}

json_t *bayes_run(const struct bayes_plan *plan, const struct split *split,
                  const struct compute *compute, struct error *error) {
    struct lanes grid[MAX_BAYES_GRAM] = {0};
    int threads = (int)min_size((size_t)compute->threads, plan->longest);
    if (!tune(split, plan->longest, threads, grid, error))
        return NULL;
    struct setting best = best_setting(grid, plan->longest);
    const struct corpus *train = split->test.count ? plan->whole : &split->train;
    struct verdicts verdicts = {0};
    json_t *result = NULL;
    if (fit_and_score(train, best.length, result_scored_part(split), &verdicts, error)) {
        result = describe(plan, split, grid, best, &verdicts);
        if (!result)
            error_set(error, "out of memory");
    }
    verdicts_free(&verdicts);
    return result;
}
