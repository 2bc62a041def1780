/* The two ways to score a kernel: nested cross-validation, and a fixed split. */
#ifndef HDLAB_GRAPH_VALIDATION_H
#define HDLAB_GRAPH_VALIDATION_H

#include "graph/selection.h"

enum { PAPER_REPEATS = 10, MAX_REPEATS = 1000 };

struct cv_plan {
    uint64_t seed;
    size_t repeats;
    /* Less than the whole protocol: only the first so many of a repeat's OUTER_FOLDS and of a
     * fold's INNER_FOLDS, and if not 0, at most so many training graphs in an inner fit. */
    size_t folds, inner_folds, inner_size;
};

struct fold_outcome {
    size_t repeat, fold; /* from 0 */
    struct walk_setting setting;
    double cost;
    double inner_accuracy;
    size_t tested, correct;
};

/* Fails if the graphs are too few, or of one class. */
bool cv_check(const struct graphs *graphs, struct error *error);

/* Runs `count` of the plan's repeats * folds folds, from number `first`. A fold's outcome depends
 * on nothing but the plan and its number. */
bool cv_run(struct fitters *fitters, const struct gram_set *grams, const struct cv_plan *plan,
            size_t first, size_t count, bool quiet, struct fold_outcome *outcomes,
            struct error *error);

/* The training, validation and test graphs of a fixed split, each in the files' order. */
struct fixed_split {
    struct graph_list parts[GRAPH_PARTS];
};

/* Reads the folder's split, and checks that it can be used. Free it even on failure. */
bool fixed_split_read(const char *folder, const struct graphs *graphs, struct fixed_split *split,
                      struct error *error);
void fixed_split_free(struct fixed_split *split);

/* Scores are ROC-AUC for two classes, else accuracy. */
struct fixed_outcome {
    struct walk_setting setting;
    double cost, valid, test;
    const struct classifier *classifier; /* has the test part's predictions; one of the fitters */
};

/* Trains on the training part, chooses on the validation part, and scores the test part once. */
bool fixed_split_run(struct fitters *fitters, const struct gram_set *grams,
                     const struct fixed_split *split, struct fixed_outcome *outcome,
                     struct error *error);

#endif
