/* The choice of a Gram matrix and of C, by their losses on held-out graphs. */
#ifndef HDLAB_GRAPH_SELECTION_H
#define HDLAB_GRAPH_SELECTION_H

#include "graph/folds.h"

/* A loss is the number of wrong predictions, or for two classes 1 - ROC-AUC. */
enum loss { LOSS_MISTAKES, LOSS_RANKING };

/* One choice to make, by the sum of the losses on some partitions. Of equals, the earlier matrix
 * wins, and then the smaller C. */
struct selection {
    const struct partition *partitions;
    size_t partition_count;
    const struct gram *gram; /* these three are the outcome */
    double cost, loss;
};

/* A classifier for each thread. */
struct fitters {
    struct classifier *classifiers;
    int threads;
    const struct graphs *graphs;
    size_t fits; /* so far; with several threads it depends on their timing */
};

bool fitters_open(struct fitters *fitters, const struct graphs *graphs,
                  const struct compute *compute, struct error *error);
void fitters_close(struct fitters *fitters);

/* Makes several independent choices at once, so that there is work for many threads. */
bool select_settings(struct fitters *fitters, const struct gram_set *grams, enum loss loss,
                     struct selection *selections, size_t count, struct error *error);

/* The loss of a fitted classifier on the graphs that it predicted. */
bool classifier_loss(const struct classifier *classifier, const uint32_t *classes,
                     struct graph_list test, enum loss kind, double *loss, struct error *error);

#endif
