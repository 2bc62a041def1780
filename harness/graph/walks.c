#include "graph/walks.h"

#include "base/progress.h"
#include "graph/recursion.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Graphs join a panel of columns until it has this many colours. More would share more colours,
 * but with a molecule as the rows, this keeps the recursion's matrices in a core's L2 cache. */
enum { PANEL_COLOURS = 640 };

/* rw takes no differences, so its counts may round. They only have to stay finite. */
#define MAX_RW_WALKS 0x1p400

/* The panels of some graphs, and a recursion for each thread. */
struct work {
    struct colouring colouring;
    struct panel_builder builder;
    struct extent graphs;
    struct panel *rows;    /* one for each graph */
    struct panel *mirrors; /* the same as columns, for the `own` values */
    struct panel *columns;
    size_t column_count;
    struct recursion_plan plan;
    struct recursion *recursions;
    int threads;
};

static void work_close(struct work *work) {
    for (size_t i = 0; work->rows && work->mirrors && i < extent_size(work->graphs); i++) {
        panel_free(&work->rows[i]);
        panel_free(&work->mirrors[i]);
    }
    for (size_t i = 0; i < work->column_count; i++)
        panel_free(&work->columns[i]);
    for (int t = 0; work->recursions && t < work->threads; t++)
        recursion_close(&work->recursions[t]);
    free(work->recursions);
    free(work->rows);
    free(work->mirrors);
    free(work->columns);
    panel_builder_close(&work->builder);
    colouring_free(&work->colouring);
}

static size_t end_of_panel(struct work *work, size_t first) {
    const struct graphs *graphs = work->builder.graphs;
    const uint32_t *colours = work->colouring.rounds[work->colouring.length].of_vertex;
    struct tally *tally = &work->builder.tally;
    size_t end = first;
    tally_clear(tally);
    for (; end < work->graphs.end && end - first < PANEL_COLOURS; end++) {
        if (tally->seen_count >= PANEL_COLOURS)
            break;
        for (size_t v = graphs->starts[end]; v < graphs->starts[end + 1]; v++)
            tally_add(tally, colours[v]);
    }
    return end;
}

static bool build_panels(struct work *work, struct error *error) {
    size_t count = extent_size(work->graphs);
    struct recursion_plan *plan = &work->plan;
    work->rows = allocate(count, sizeof *work->rows, error);
    work->mirrors = allocate(count, sizeof *work->mirrors, error);
    work->columns = allocate(count, sizeof *work->columns, error);
    if (!work->rows || !work->mirrors || !work->columns)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct extent one = {work->graphs.first + i, work->graphs.first + i + 1};
        if (!panel_build(&work->builder, one, false, &work->rows[i], error) ||
            !panel_build(&work->builder, one, true, &work->mirrors[i], error))
            return false;
        plan->rows = max_size(plan->rows, work->rows[i].widest);
        plan->most_walks = fmax(plan->most_walks, work->rows[i].most_walks);
    }
    for (size_t first = work->graphs.first; first < work->graphs.end;) {
        struct extent some = {first, end_of_panel(work, first)};
        struct panel *panel = &work->columns[work->column_count++];
        if (!panel_build(&work->builder, some, true, panel, error))
            return false;
        plan->columns = max_size(plan->columns, panel->widest);
        plan->graphs = max_size(plan->graphs, extent_size(some));
        first = some.end;
    }
    return true;
}

/* Which of the recursion's three sums holds a beta. */
static size_t power_of(double beta) {
    return beta == 0 ? 0 : beta == 0.5 ? 1 : 2;
}

static bool choose_recursion(struct work *work, const struct walk_grid *grid, struct error *error) {
    struct recursion_plan *plan = &work->plan;
    bool feedback = grid->kernel == KERNEL_NCWWL, plain = grid->kernel == KERNEL_RW;
    double beta = grid->betas[grid->beta_count - 1], limit = plain ? MAX_RW_WALKS : MAX_WIDE_WALKS;
    if (!feedback && plan->most_walks >= limit)
        return FAIL(error,
                    "a vertex starts %.2g walks of length %u, and %s can count %.2g: choose a "
                    "shorter length",
                    plan->most_walks, grid->max_length, graph_kernel_names[grid->kernel], limit);
    bool outer = work->builder.graphs->label_count == 1 && (plain || plan->most_walks < 0x1p53);
    plan->kind = feedback ? RECURSION_FEEDBACK : outer ? RECURSION_OUTER : RECURSION_WALKS;
    plan->alphas = grid->alphas;
    plan->alpha_count = feedback ? 1 : grid->alpha_count;
    plan->last_beta = power_of(beta) == 2 ? beta : 1;
    return true;
}

static bool open_recursions(struct work *work, const struct compute *compute, struct error *error) {
    size_t each = recursion_bytes(&work->plan);
    if (each > usable_memory())
        return FAIL(error,
                    "a graph with %zu distinct vertices needs %.1f GiB, but this process may use "
                    "%.1f",
                    work->plan.rows, (double)each / 0x1p30, (double)usable_memory() / 0x1p30);
    size_t threads = min_size((size_t)compute->threads, extent_size(work->graphs));
    work->threads = (int)max_size(min_size(threads, compute->memory / each), 1);
    work->recursions = allocate((size_t)work->threads, sizeof *work->recursions, error);
    bool ok = work->recursions != NULL;
    for (int t = 0; ok && t < work->threads; t++)
        ok = recursion_open(&work->recursions[t], &work->plan, error);
    return ok;
}

static bool work_open(struct work *work, const struct graphs *graphs, struct extent some,
                      const struct walk_grid *grid, const struct compute *compute,
                      struct error *error) {
    *work = (struct work){.graphs = some, .plan.kernels = compute->kernels};
    return colouring_build(graphs, grid->max_length, true, &work->colouring, error) &&
           panel_builder_open(&work->builder, graphs, &work->colouring, error) &&
           build_panels(work, error) && choose_recursion(work, grid, error) &&
           open_recursions(work, compute, error);
}

/* Brings a graph's recursion with itself to the point where the level's W and distances stand. */
static void step_alone(const struct work *work, struct recursion *recursion, size_t graph,
                       size_t level) {
    if (level == 0) {
        recursion_start(recursion, &work->rows[graph], &work->mirrors[graph]);
    } else {
        recursion_sum(recursion);
        recursion_advance(recursion);
    }
    if (recursion_needs_own(&recursion->plan))
        recursion_take_own(recursion);
    recursion_measure(recursion);
}

/* Copies the `own` values of a panel's graphs to it. A graph's list of members has its colours in
 * the order of its own rows. */
static void share_own(const struct work *work, const struct panel *panel) {
    for (size_t i = 0; i < panel->level_count; i++) {
        const struct panel_level *level = &panel->levels[i];
        for (size_t g = 0; g < extent_size(panel->graphs); g++) {
            const struct panel_level *from = &work->rows[panel->graphs.first + g].levels[i];
            const uint32_t *starts = level->members.starts + g;
            for (size_t e = starts[0]; e < starts[1]; e++) {
                level->own[level->members.items[e]] = from->own[e - starts[0]];
                level->exact_own[level->members.items[e]] = from->exact_own[e - starts[0]];
            }
        }
    }
}

static void find_own(const struct work *work) {
#pragma omp parallel for schedule(dynamic) num_threads(work->threads)
    for (size_t g = 0; g < work->graphs.end; g++) {
        for (size_t level = 0; level <= work->colouring.length; level++)
            step_alone(work, &work->recursions[omp_get_thread_num()], g, level);
    }
    for (size_t i = 0; i < work->column_count; i++)
        share_own(work, &work->columns[i]);
}

/* One recursion over all pairs of graphs. It serves the alphas from `first_alpha` on. */
struct pass {
    const struct walk_grid *grid;
    struct gram_set *grams;
    size_t first_alpha;
    struct progress progress;
    double done; /* pairs of graphs */
};

static void store_totals(const struct pass *pass, const struct recursion *recursion) {
    const struct walk_grid *grid = pass->grid;
    size_t graph = recursion->rows->graphs.first, first = recursion->columns->graphs.first;
    size_t count = min_size(recursion->columns->graphs.end, graph + 1) - first;
    size_t alphas_before = (recursion->level - grid->min_length) * grid->alpha_count;
    struct gram *gram = pass->grams->items + (alphas_before + pass->first_alpha) * grid->beta_count;
    for (size_t a = 0; a < recursion->plan.alpha_count; a++) {
        for (size_t b = 0; b < grid->beta_count; b++, gram++) {
            size_t plane = WALK_POWERS * a + power_of(grid->betas[b]);
            memcpy(gram->entries + triangle(graph) + first,
                   recursion->totals.data + plane * recursion->totals.stride,
                   count * sizeof(double));
        }
    }
}

static void compare(const struct pass *pass, struct recursion *recursion, const struct panel *rows,
                    const struct panel *columns) {
    recursion_start(recursion, rows, columns);
    for (size_t level = 0; level <= pass->grid->max_length; level++) {
        if (level > 0)
            recursion_advance(recursion);
        recursion_measure(recursion);
        recursion_sum(recursion);
        if (level >= pass->grid->min_length)
            store_totals(pass, recursion);
    }
}

static void run_pass(const struct work *work, struct pass *pass) {
    for (int t = 0; t < work->threads; t++)
        work->recursions[t].plan.alphas = pass->grid->alphas + pass->first_alpha;
    if (recursion_needs_own(&work->recursions[0].plan))
        find_own(work);
#pragma omp parallel num_threads(work->threads)
    for (size_t i = 0; i < work->column_count; i++) {
        struct extent some = work->columns[i].graphs;
        int thread = omp_get_thread_num();
#pragma omp for schedule(dynamic, 4) nowait
        for (size_t g = some.first; g < work->graphs.end; g++)
            compare(pass, &work->recursions[thread], &work->rows[g], &work->columns[i]);
        if (thread == 0) {
            pass->done += (double)(triangle(work->graphs.end - some.first) -
                                   triangle(work->graphs.end - some.end));
            progress_update(&pass->progress, pass->done, NULL);
        }
    }
}

bool walks_fill(const struct graphs *graphs, const struct walk_grid *grid,
                const struct compute *compute, bool quiet, struct gram_set *grams,
                struct error *error) {
    struct work work;
    bool ok = work_open(&work, graphs, (struct extent){0, graphs->count}, grid, compute, error);
    if (ok) {
        size_t passes = grid->alpha_count / work.plan.alpha_count;
        double pairs = (double)(passes * triangle(graphs->count));
        struct pass pass = {grid, grams, 0, progress_start("pairs of graphs", pairs, quiet), 0};
        for (; pass.first_alpha < grid->alpha_count; pass.first_alpha += work.plan.alpha_count)
            run_pass(&work, &pass);
        progress_end(&pass.progress);
    }
    work_close(&work);
    return ok;
}

/* `places` is scratch space for each side, with an entry for each colour. */
static void copy_vertex_level(const struct work *work, size_t level, uint32_t *const *places,
                              struct vertex_kernels *result) {
    const struct recursion *recursion = &work->recursions[0];
    const struct panel *panels[2] = {recursion->rows, recursion->columns};
    for (int side = 0; side < 2; side++) {
        const struct walk_lists *members = &panels[side]->levels[level].members;
        for (size_t e = 0; e < members->starts[1]; e++)
            places[side][panels[side]->levels[level].colours[members->items[e]]] =
                members->items[e];
    }
    size_t size = result->size, first = work->builder.graphs->starts[work->graphs.first];
    const uint32_t *labels = work->builder.graphs->labels + first;
    const uint32_t *colours = work->colouring.rounds[level].of_vertex + first;
    for (size_t u = 0; u < size; u++) {
        for (size_t v = 0; v <= u; v++) {
            if (labels[u] != labels[v])
                continue;
            size_t from = places[0][colours[u]] * recursion->walks.stride + places[1][colours[v]];
            size_t to = (level * size + u) * size + v, mirror = (level * size + v) * size + u;
            result->walks[to] = result->walks[mirror] = recursion->walks.data[from];
            result->similarities[to] = result->similarities[mirror] =
                walk_exp(-recursion->plan.alphas[0] * recursion->distances.data[from]);
        }
    }
}

bool vertex_kernels_compute(const struct graphs *graphs, size_t graph, struct walk_setting setting,
                            const struct compute *compute, struct vertex_kernels *result,
                            struct error *error) {
    *result = (struct vertex_kernels){0};
    struct walk_grid grid = walk_grid_of(setting);
    if (setting.kernel == KERNEL_WL)
        return FAIL(error, "wl counts no walks: choose rw, ncw or ncwwl for kernels of vertices");
    if (graph >= graphs->count)
        return FAIL(error, "there is no graph %zu: the set has %zu", graph + 1, graphs->count);
    if (!walk_grid_check(&grid, error))
        return false;
    struct work work;
    size_t size = result->size = graphs->starts[graph + 1] - graphs->starts[graph];
    result->walks = allocate(size * size, (setting.length + 1) * sizeof(double), error);
    result->similarities = allocate(size * size, (setting.length + 1) * sizeof(double), error);
    bool ok = work_open(&work, graphs, (struct extent){graph, graph + 1}, &grid, compute, error) &&
              result->walks && result->similarities;
    for (size_t level = 0; ok && level <= setting.length; level++) {
        step_alone(&work, &work.recursions[0], 0, level);
        copy_vertex_level(&work, level, work.builder.places, result);
    }
    work_close(&work);
    if (!ok)
        vertex_kernels_free(result);
    return ok;
}

void vertex_kernels_free(struct vertex_kernels *result) {
    free(result->walks);
    free(result->similarities);
    *result = (struct vertex_kernels){0};
}
