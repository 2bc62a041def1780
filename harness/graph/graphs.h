/* A set of undirected graphs with labelled vertices, each graph with a class. */
#ifndef HDLAB_GRAPH_GRAPHS_H
#define HDLAB_GRAPH_GRAPHS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_GRAPH_ITEMS = 1000000000 }; /* of vertices, and of listed edges, in one set */

/* Vertices are numbered through the whole set, graph by graph. */
struct graphs {
    size_t count, vertex_count;
    uint32_t *starts;      /* graph g has the vertices starts[g] .. starts[g + 1] - 1 */
    uint32_t *edge_starts; /* likewise for a vertex's neighbours */
    uint32_t *neighbours;  /* without repeats or self loops */
    uint32_t *labels;      /* of vertices, as ranks among the set's labels */
    size_t label_count;
    uint32_t *classes;     /* of graphs, as ranks among class_values */
    int64_t *class_values; /* ascending */
    size_t class_count;
};

struct edge {
    uint32_t from, to;
};

/* Fills in the neighbours. An edge may be listed in either direction, and more than once. */
bool graphs_connect(struct graphs *graphs, const struct edge *edges, size_t count,
                    struct error *error);

/* Reads a folder in TUDataset's text format. */
bool graphs_read(const char *folder, struct graphs *graphs, struct error *error);

enum graph_part { GRAPH_TRAIN, GRAPH_VALID, GRAPH_TEST, GRAPH_PARTS };

/* Returns each graph's part, from the folder's NAME_graph_split.txt. Release it with free(). */
uint32_t *graphs_read_split(const char *folder, size_t count, struct error *error);

/* Forgets all but the first `count` graphs. */
void graphs_keep_first(struct graphs *graphs, size_t count);

void graphs_free(struct graphs *graphs);

#endif
