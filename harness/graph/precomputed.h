/* LIBSVM's text format for a precomputed kernel, which `svm-train -t 4` reads. */
#ifndef HDLAB_GRAPH_PRECOMPUTED_H
#define HDLAB_GRAPH_PRECOMPUTED_H

#include "graph/gram.h"

#include <stdio.h>

/* A line for each graph: its class, 0:NUMBER, and then each entry to 17 significant digits. It
 * stops early if the stream fails, which the caller has to check. */
bool precomputed_write(FILE *stream, const struct gram *gram, const struct graphs *graphs,
                       const struct compute *compute, struct error *error);

#endif
