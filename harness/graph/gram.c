#include "graph/gram.h"

#include "graph/subtree.h"
#include "graph/walks.h"

#include <stdlib.h>

const char *const graph_kernel_names[GRAPH_KERNELS] = {"wl", "rw", "ncw", "ncwwl"};

bool graph_kernel_parse(const char *name, enum graph_kernel *kernel, struct error *error) {
    for (int k = 0; k < GRAPH_KERNELS; k++) {
        if (strcmp(name, graph_kernel_names[k]) == 0) {
            *kernel = (enum graph_kernel)k;
            return true;
        }
    }
    return FAIL(error, "unknown kernel '%s': choose wl, rw, ncw or ncwwl", name);
}

/* rw is ncw at alpha 0 and beta 1. */
struct walk_grid walk_grid_of(struct walk_setting setting) {
    bool own = graph_kernel_has_alpha(setting.kernel);
    return (struct walk_grid){.kernel = setting.kernel,
                              .min_length = setting.length,
                              .max_length = setting.length,
                              .alphas = {own ? setting.alpha : 0},
                              .betas = {own ? setting.beta : 1},
                              .alpha_count = 1,
                              .beta_count = 1};
}

struct walk_grid walk_grid_paper(enum graph_kernel kernel, unsigned max_length) {
    if (graph_kernel_has_alpha(kernel))
        return (struct walk_grid){kernel, 0, max_length, {0.01, 0.1, 1, 1000}, {0, 0.5, 1}, 4, 3};
    return (struct walk_grid){kernel, 0, max_length, {0}, {1}, 1, 1};
}

bool walk_grid_check(const struct walk_grid *grid, struct error *error) {
    if (grid->max_length > MAX_WALK_LENGTH)
        return FAIL(error, "the length must be from 0 to %d", MAX_WALK_LENGTH);
    if (!(grid->alphas[0] >= 0 && grid->alphas[grid->alpha_count - 1] <= MAX_WALK_ALPHA))
        return FAIL(error, "alpha must be from 0 to %.0f", MAX_WALK_ALPHA);
    if (!(grid->betas[0] >= 0 && grid->betas[grid->beta_count - 1] <= MAX_WALK_BETA))
        return FAIL(error, "beta must be from 0 to %.0f", MAX_WALK_BETA);
    return true;
}

static bool reserve(size_t size, const struct walk_grid *grid, struct gram_set *grams,
                    struct error *error) {
    size_t per_length = grid->alpha_count * grid->beta_count;
    grams->count = (grid->max_length - grid->min_length + 1) * per_length;
    size_t shared = grid->min_length == 0 ? per_length - 1 : 0, stored = grams->count - shared;
    double bytes = (double)stored * (double)triangle(size) * sizeof(double);
    if (bytes > (double)usable_memory())
        return FAIL(error,
                    "%zu matrices of %zu graphs need %.1f GiB, but this process may use %.1f",
                    stored, size, bytes / 0x1p30, (double)usable_memory() / 0x1p30);
    grams->items = allocate(grams->count, sizeof *grams->items, error);
    double *entries =
        buffer_reserve(&grams->buffer, stored * triangle(size), sizeof *entries, error);
    if (!grams->items || !entries)
        return false;
    for (size_t i = 0; i < grams->count; i++) {
        struct walk_setting setting = {grid->kernel, grid->min_length + (unsigned)(i / per_length),
                                       grid->alphas[i % per_length / grid->beta_count],
                                       grid->betas[i % grid->beta_count]};
        size_t place = max_size(i, shared) - shared;
        grams->items[i] = (struct gram){setting, size, entries + place * triangle(size)};
    }
    return true;
}

bool gram_set_compute(const struct graphs *graphs, const struct walk_grid *grid,
                      const struct compute *compute, bool quiet, struct gram_set *grams,
                      struct error *error) {
    *grams = (struct gram_set){0};
    bool ok = walk_grid_check(grid, error) && reserve(graphs->count, grid, grams, error);
    if (ok && grid->kernel == KERNEL_WL)
        ok = subtree_fill(graphs, grid, compute, grams, error);
    else if (ok)
        ok = walks_fill(graphs, grid, compute, quiet, grams, error);
    if (!ok)
        gram_set_free(grams);
    return ok;
}

void gram_set_free(struct gram_set *grams) {
    free(grams->items);
    buffer_free(&grams->buffer);
    *grams = (struct gram_set){0};
}

struct gram_summary gram_summarise(const struct gram *gram) {
    struct gram_summary summary = {
        .digest = digest_of(gram->entries, triangle(gram->size) * sizeof *gram->entries)};
    for (size_t g = 0; g < gram->size; g++) {
        const double *row = gram->entries + triangle(g);
        double before = 0;
        for (size_t h = 0; h < g; h++)
            before += row[h];
        summary.sum += 2 * before + row[g];
        summary.trace += row[g];
    }
    return summary;
}

bool gram_summarise_folder(const char *folder, struct walk_setting setting,
                           const struct compute *compute, struct gram_summary *summary,
                           struct error *error) {
    struct graphs graphs;
    struct gram_set grams = {0};
    struct walk_grid grid = walk_grid_of(setting);
    bool ok = graphs_read(folder, &graphs, error) &&
              gram_set_compute(&graphs, &grid, compute, true, &grams, error);
    if (ok)
        *summary = gram_summarise(&grams.items[0]);
    gram_set_free(&grams);
    graphs_free(&graphs);
    return ok;
}
