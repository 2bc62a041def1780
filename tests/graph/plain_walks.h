/* Algorithm 1 as it is printed, vertex by vertex, and the subtree kernel likewise. */
#ifndef HDLAB_TESTS_GRAPH_PLAIN_WALKS_H
#define HDLAB_TESTS_GRAPH_PLAIN_WALKS_H

#include "graph/gram.h"

enum { MOST_VERTICES = 24, MOST_LENGTH = 8 };

struct small_graph {
    size_t size;
    uint32_t labels[MOST_VERTICES];
    bool edges[MOST_VERTICES][MOST_VERTICES];
};

double plain_kernel(const struct small_graph *g, const struct small_graph *h,
                    struct walk_setting setting);

#endif
