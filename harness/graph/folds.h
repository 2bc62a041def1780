/* Seeded, stratified folds for nested cross-validation. */
#ifndef HDLAB_GRAPH_FOLDS_H
#define HDLAB_GRAPH_FOLDS_H

#include "graph/classifier.h"

enum { OUTER_FOLDS = 10, INNER_FOLDS = 5 };

/* Both lists are by class and then by number, which is the order that LIBSVM reads them in. */
struct partition {
    struct graph_list train, test;
};

/* The inner partitions divide the outer one's training graphs, and hold no other. */
struct nested_fold {
    struct partition outer, inner[INNER_FOLDS];
    uint32_t *memory;
};

/* `repeat` and `fold` count from 0. If `inner_size` is not 0, an inner partition keeps at most so
 * many training graphs, in the classes' proportions. */
bool nested_fold_make(const struct graphs *graphs, uint64_t seed, size_t repeat, size_t fold,
                      size_t inner_size, struct nested_fold *nested, struct error *error);
void nested_fold_free(struct nested_fold *nested);

#endif
