/* LIBSVM's C-SVM on some graphs of a Gram matrix, normalised to a unit diagonal. */
#ifndef HDLAB_GRAPH_CLASSIFIER_H
#define HDLAB_GRAPH_CLASSIFIER_H

#include "graph/gram.h"

enum { COST_COUNT = 7 };

/* The values of C, ascending. */
extern const double classifier_costs[COST_COUNT];

/* Numbers of graphs. */
struct graph_list {
    uint32_t *items;
    size_t count;
};

struct svm_node;

/* Start from {0}. One thread may load and fit it any number of times. */
struct classifier {
    size_t train_count, test_count;
    struct buffer nodes, rows, targets, scales, outputs;
    /* Of the last fit, for each test graph. A score is for two classes, and higher for class 1. */
    uint32_t *predicted;
    double *scores;
    /* No multiplier reached C. The solution then meets the optimality conditions of every larger
     * C too, so those need no fit of their own. */
    bool unbounded;
};

/* Roughly what a loaded classifier holds while it fits. */
size_t classifier_bytes(size_t train_count, size_t test_count);

/* Copies out the entries that a fit needs. The test graphs' classes are not looked at. */
bool classifier_load(struct classifier *classifier, const struct gram *gram,
                     const uint32_t *classes, struct graph_list train, struct graph_list test,
                     struct error *error);

/* Trains, and predicts the test graphs. */
void classifier_fit(struct classifier *classifier, double cost);

void classifier_free(struct classifier *classifier);

/* Such as 324, for 3.24. */
int classifier_library_version(void);

#endif
