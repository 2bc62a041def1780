#include "graph/graphs.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* On entry, edge_starts[v] is the end of v's list. `seen_by` is all zeros. */
static void drop_repeats(struct graphs *graphs, uint32_t *seen_by) {
    uint32_t kept = 0, e = 0;
    for (uint32_t v = 0; v < graphs->vertex_count; v++) {
        uint32_t end = graphs->edge_starts[v];
        graphs->edge_starts[v] = kept;
        seen_by[v] = v + 1; /* which drops self loops too */
        for (; e < end; e++) {
            uint32_t other = graphs->neighbours[e];
            if (seen_by[other] != v + 1)
                graphs->neighbours[kept++] = other;
            seen_by[other] = v + 1;
        }
    }
    graphs->edge_starts[graphs->vertex_count] = kept;
}

bool graphs_connect(struct graphs *graphs, const struct edge *edges, size_t count,
                    struct error *error) {
    uint32_t *next = graphs->edge_starts = allocate(graphs->vertex_count + 1, sizeof *next, error);
    graphs->neighbours = allocate(2 * count, sizeof *graphs->neighbours, error);
    uint32_t *seen_by = allocate(graphs->vertex_count, sizeof *seen_by, error);
    bool ok = next && graphs->neighbours && seen_by;
    if (ok) {
        for (size_t e = 0; e < count; e++) {
            next[edges[e].from + 1]++;
            next[edges[e].to + 1]++;
        }
        for (size_t v = 0; v < graphs->vertex_count; v++)
            next[v + 1] += next[v];
        for (size_t e = 0; e < count; e++) {
            graphs->neighbours[next[edges[e].from]++] = edges[e].to;
            graphs->neighbours[next[edges[e].to]++] = edges[e].from;
        }
        drop_repeats(graphs, seen_by);
    }
    free(seen_by);
    return ok;
}

void graphs_keep_first(struct graphs *graphs, size_t count) {
    graphs->count = min_size(count, graphs->count);
    graphs->vertex_count = graphs->starts[graphs->count];
}

void graphs_free(struct graphs *graphs) {
    free(graphs->starts);
    free(graphs->edge_starts);
    free(graphs->neighbours);
    free(graphs->labels);
    free(graphs->classes);
    free(graphs->class_values);
    *graphs = (struct graphs){0};
}
