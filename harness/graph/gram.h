/* Gram matrices of the graph kernels, for one setting or a grid of them. */
#ifndef HDLAB_GRAPH_GRAM_H
#define HDLAB_GRAPH_GRAM_H

#include "base/compute.h"
#include "base/digest.h"
#include "base/memory.h"
#include "graph/colours.h"
#include "kernels/walk_kernels.h"

enum graph_kernel { KERNEL_WL, KERNEL_RW, KERNEL_NCW, KERNEL_NCWWL, GRAPH_KERNELS };

extern const char *const graph_kernel_names[GRAPH_KERNELS];

bool graph_kernel_parse(const char *name, enum graph_kernel *kernel, struct error *error);

static inline bool graph_kernel_has_alpha(enum graph_kernel kernel) {
    return kernel == KERNEL_NCW || kernel == KERNEL_NCWWL;
}

#define MAX_WALK_ALPHA 1e6
#define MAX_WALK_BETA 4.0

/* wl and rw ignore alpha and beta. */
struct walk_setting {
    enum graph_kernel kernel;
    unsigned length;
    double alpha, beta;
};

/* Every combination of some settings. Make one with either function below. */
struct walk_grid {
    enum graph_kernel kernel;
    unsigned min_length, max_length;
    double alphas[WALK_MAX_ALPHAS], betas[WALK_POWERS];
    size_t alpha_count, beta_count;
};

struct walk_grid walk_grid_of(struct walk_setting setting);

/* The paper's alphas and betas, at each length from 0 to `max_length`. The paper's is 5. */
enum { PAPER_WALK_LENGTH = 5 };
struct walk_grid walk_grid_paper(enum graph_kernel kernel, unsigned max_length);

bool walk_grid_check(const struct walk_grid *grid, struct error *error);

/* A symmetric matrix, kept as its lower triangle, row by row. */
struct gram {
    struct walk_setting setting;
    size_t size;
    double *entries;
};

static inline size_t triangle(size_t rows) {
    return rows * (rows + 1) / 2;
}

static inline double gram_at(const struct gram *gram, size_t g, size_t h) {
    return gram->entries[g < h ? triangle(h) + g : triangle(g) + h];
}

/* Ordered by length, then alpha, then beta. Those of length 0 share their entries. */
struct gram_set {
    struct gram *items;
    size_t count;
    struct buffer buffer;
};

/* The matrices are not normalised. They are the same, bit for bit, for any `compute`. */
bool gram_set_compute(const struct graphs *graphs, const struct walk_grid *grid,
                      const struct compute *compute, bool quiet, struct gram_set *grams,
                      struct error *error);
void gram_set_free(struct gram_set *grams);

struct gram_summary {
    double sum, trace;
    struct digest digest; /* of the entries' bits */
};

struct gram_summary gram_summarise(const struct gram *gram);

/* Reads a TUDataset folder and sums up one matrix: all that a regression check needs. */
bool gram_summarise_folder(const char *folder, struct walk_setting setting,
                           const struct compute *compute, struct gram_summary *summary,
                           struct error *error);

#endif
