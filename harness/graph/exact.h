/* The walk counts again, in 128-bit integers. Past 2^53 a distance between doubles would be
 * rounding noise, so there it is taken between these. Only recursion.c calls this. */
#ifndef HDLAB_GRAPH_EXACT_H
#define HDLAB_GRAPH_EXACT_H

#include "graph/recursion.h"

/* Works out the current level's exact_walks, laid out like `walks`. */
void exact_advance(struct recursion *recursion);

void exact_measure(struct recursion *recursion, size_t row, struct extent columns);

#endif
