/* Algorithm 1 on colours: one graph against a panel of graphs, a level at a time.
 *
 * In place of the running sum P it carries the exponent's bracket, s(u) + s(v) - 2 P[u,v], as a
 * `distance`. Each level adds W[u,u] + W[v,v] - 2 W[u,v] to it, which is never negative because W
 * is a kernel. So once exp() has underflowed for a pair, it does for all its later colours. */
#ifndef HDLAB_GRAPH_RECURSION_H
#define HDLAB_GRAPH_RECURSION_H

#include "base/memory.h"
#include "graph/panel.h"
#include "kernels/kernels.h"

enum recursion_kind {
    RECURSION_WALKS,    /* W_i = M o (A W_{i-1} B) */
    RECURSION_FEEDBACK, /* W_i = M o (A E_{i-1} B), for one alpha */
    RECURSION_OUTER,    /* the first, where there is one label: W_i[u,v] = walks(u) walks(v) */
};

/* With at most so many walks from a vertex, doubles hold every W exactly; and wide_counts do. */
#define MAX_NARROW_WALKS 0x1p26
#define MAX_WIDE_WALKS 0x1p63

struct recursion_plan {
    const struct kernels *kernels;
    enum recursion_kind kind;
    const double *alphas; /* ascending */
    size_t alpha_count;
    double last_beta; /* sums are made for the betas 0, 0.5 and this */
    /* The largest that any panels have: places, graphs and walks. */
    size_t rows, columns, graphs;
    double most_walks;
};

/* A label that both panels have. */
struct match {
    size_t row_run, column_run;
    struct extent rows; /* of the current level, that have to be worked out */
    struct extent live; /* of the level before: no row outside has any E above 0 */
};

struct recursion {
    struct recursion_plan plan;
    const struct panel *rows, *columns;
    size_t level;
    bool wide;
    struct match *matches;
    size_t match_count;
    uint8_t *live;
    struct walk_matrix walks, distances;
    /* Row WALK_POWERS * a + p has the kernel up to this level with each graph of the columns. */
    struct walk_matrix totals;
    double *half_walks, *half_distances; /* with rows of this level and columns of the last */
    double *sums, *turned_sums, *gains;
    wide_count *exact_walks, *exact_half;
    struct buffer buffer;
};

size_t recursion_bytes(const struct recursion_plan *plan);
bool recursion_open(struct recursion *recursion, const struct recursion_plan *plan,
                    struct error *error);
void recursion_close(struct recursion *recursion);

/* False if the panels' `own` values serve as they were built. */
bool recursion_needs_own(const struct recursion_plan *plan);

/* A run is start, then measure and sum for level 0, then advance, measure and sum for each next. */
void recursion_start(struct recursion *recursion, const struct panel *rows,
                     const struct panel *columns);

/* Works out the next level's W. */
void recursion_advance(struct recursion *recursion);

/* For two panels of the same graph, before measuring: sets their `own` values to W[u,u]. */
void recursion_take_own(const struct recursion *recursion);

/* Adds this level to the distances. */
void recursion_measure(struct recursion *recursion);

/* Adds this level to the totals. With feedback, E takes the place of W. */
void recursion_sum(struct recursion *recursion);

#endif
