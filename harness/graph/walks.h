/* The kernels that count walks: rw, ncw and ncwwl. */
#ifndef HDLAB_GRAPH_WALKS_H
#define HDLAB_GRAPH_WALKS_H

#include "graph/gram.h"

/* Fills the matrices that gram_set_compute() has laid out. */
bool walks_fill(const struct graphs *graphs, const struct walk_grid *grid,
                const struct compute *compute, bool quiet, struct gram_set *grams,
                struct error *error);

/* Algorithm 1's output for one graph: for each length i from 0, a matrix over its vertices. */
struct vertex_kernels {
    size_t size;
    double *walks;        /* W_i[u,v] at (i * size + u) * size + v */
    double *similarities; /* E_i, likewise */
};

bool vertex_kernels_compute(const struct graphs *graphs, size_t graph, struct walk_setting setting,
                            const struct compute *compute, struct vertex_kernels *result,
                            struct error *error);
void vertex_kernels_free(struct vertex_kernels *result);

#endif
