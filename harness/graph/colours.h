/* Weisfeiler-Leman colours of a whole set of graphs. Level i of every kernel depends only on the
 * colours at round i, so the kernels work on colours in place of vertices. */
#ifndef HDLAB_GRAPH_COLOURS_H
#define HDLAB_GRAPH_COLOURS_H

#include "graph/graphs.h"

enum { MAX_WALK_LENGTH = 32 };

/* So many neighbours have this colour of the round before. */
struct child {
    uint32_t colour, count;
};

struct colour {
    const struct child *children; /* by ascending colour */
    uint32_t child_count, degree;
    uint32_t parent; /* its vertices' colour in the round before */
    uint32_t label;
    uint32_t vertex; /* one that has this colour */
    double walks;    /* that start at such a vertex and are as long as the round's number */
};

struct round {
    struct colour *colours;
    size_t count;
    uint32_t *of_vertex;
    struct child *children;
};

struct colouring {
    struct round rounds[MAX_WALK_LENGTH + 1];
    unsigned length; /* the last round */
};

/* If `ordered`, colours are numbered by parent, degree and children. That keeps each label's and
 * each parent's colours together, and owes nothing to the numbering of the vertices. */
bool colouring_build(const struct graphs *graphs, unsigned length, bool ordered,
                     struct colouring *colouring, struct error *error);
void colouring_free(struct colouring *colouring);

/* Counts how often each colour occurs among some vertices. */
struct tally {
    uint32_t *counts; /* by colour */
    uint32_t *seen;   /* the colours whose counts are not 0 */
    size_t seen_count;
};

bool tally_open(struct tally *tally, size_t colours, struct error *error);
void tally_close(struct tally *tally);
void tally_sort(struct tally *tally);

static inline void tally_add(struct tally *tally, uint32_t colour) {
    tally->seen[tally->seen_count] = colour;
    tally->seen_count += tally->counts[colour]++ == 0;
}

static inline void tally_clear(struct tally *tally) {
    while (tally->seen_count)
        tally->counts[tally->seen[--tally->seen_count]] = 0;
}

/* Starts afresh with the vertices of the graphs first .. end - 1. */
void tally_graphs(struct tally *tally, const struct graphs *graphs, const struct round *round,
                  size_t first, size_t end);

#endif
