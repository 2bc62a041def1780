/* The Weisfeiler-Leman subtree kernel: dot products of colour histograms, summed over rounds. */
#ifndef HDLAB_GRAPH_SUBTREE_H
#define HDLAB_GRAPH_SUBTREE_H

#include "graph/gram.h"

/* Fills the matrices that gram_set_compute() has laid out. */
bool subtree_fill(const struct graphs *graphs, const struct walk_grid *grid,
                  const struct compute *compute, struct gram_set *grams, struct error *error);

#endif
