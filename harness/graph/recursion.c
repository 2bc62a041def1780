#include "graph/recursion.h"

#include "base/elementary.h"
#include "graph/exact.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PLANES = 2 * WALK_TILE };
_Static_assert(MAX_PLANES >= WALK_POWERS * WALK_MAX_ALPHAS, "a plane for each sum");

/* At alpha 0, E is 1 whatever the distance, which is then left at 0. */
static bool has_distances(const struct recursion_plan *plan) {
    return plan->alphas[plan->alpha_count - 1] > 0;
}

bool recursion_needs_own(const struct recursion_plan *plan) {
    return has_distances(plan) && plan->kind != RECURSION_OUTER;
}

static bool needs_wide(const struct recursion_plan *plan, double walks) {
    return plan->kind == RECURSION_WALKS && has_distances(plan) && walks > MAX_NARROW_WALKS;
}

/* An odd number of cache lines, so that the rows of a tile fall into different cache sets. */
static size_t stride_for(size_t columns) {
    return columns | WALK_TILE;
}

size_t recursion_bytes(const struct recursion_plan *plan) {
    size_t matrices = needs_wide(plan, plan->most_walks) ? 8 : 4;
    size_t lines = stride_for(plan->columns) + round_up(plan->graphs, WALK_TILE);
    return (matrices * plan->rows * stride_for(plan->columns) + 2 * lines * MAX_PLANES) *
           sizeof(double);
}

bool recursion_open(struct recursion *recursion, const struct recursion_plan *plan,
                    struct error *error) {
    *recursion = (struct recursion){.plan = *plan};
    recursion->matches = allocate(plan->rows, sizeof *recursion->matches, error);
    recursion->live = allocate(plan->rows, sizeof *recursion->live, error);
    double *memory = buffer_reserve(&recursion->buffer, recursion_bytes(plan), 1, error);
    if (!recursion->matches || !recursion->live || !memory)
        return false;
    /* Tiles take in entries that nothing has written. They are dropped, but should be numbers. */
    memset(memory, 0, recursion_bytes(plan));
    size_t matrix = plan->rows * stride_for(plan->columns);
    size_t sums = MAX_PLANES * stride_for(plan->columns);
    size_t totals = MAX_PLANES * round_up(plan->graphs, WALK_TILE);
    recursion->walks.data = memory;
    recursion->distances.data = memory + matrix;
    recursion->half_walks = memory + 2 * matrix;
    recursion->half_distances = memory + 3 * matrix;
    recursion->sums = memory + 4 * matrix;
    recursion->turned_sums = recursion->sums + sums;
    recursion->gains = recursion->turned_sums + sums;
    recursion->totals.data = recursion->gains + totals;
    if (needs_wide(plan, plan->most_walks)) {
        recursion->exact_walks = (void *)(recursion->totals.data + totals);
        recursion->exact_half = recursion->exact_walks + matrix;
    }
    return true;
}

void recursion_close(struct recursion *recursion) {
    free(recursion->matches);
    free(recursion->live);
    buffer_free(&recursion->buffer);
}

static const struct panel_level *row_level(const struct recursion *recursion) {
    return &recursion->rows->levels[recursion->level];
}

static const struct panel_level *column_level(const struct recursion *recursion) {
    return &recursion->columns->levels[recursion->level];
}

static double *entry(struct walk_matrix matrix, size_t row, size_t column) {
    return matrix.data + row * matrix.stride + column;
}

static struct walk_matrix from_column(struct walk_matrix matrix, size_t column) {
    return (struct walk_matrix){matrix.data + column, matrix.stride};
}

static void clear(struct walk_matrix matrix, size_t rows, size_t columns) {
    for (size_t r = 0; r < rows; r++)
        memset(entry(matrix, r, 0), 0, columns * sizeof(double));
}

static void match_labels(struct recursion *recursion) {
    const struct panel *rows = recursion->rows, *columns = recursion->columns;
    recursion->match_count = 0;
    for (size_t r = 0, c = 0; r < rows->label_count && c < columns->label_count;) {
        uint32_t left = rows->labels[r], right = columns->labels[c];
        if (left == right)
            recursion->matches[recursion->match_count++] =
                (struct match){r, c, .rows = rows->levels[0].runs[r]};
        r += left <= right;
        c += right <= left;
    }
}

void recursion_start(struct recursion *recursion, const struct panel *rows,
                     const struct panel *columns) {
    recursion->rows = rows;
    recursion->columns = columns;
    recursion->level = 0;
    recursion->wide = needs_wide(&recursion->plan, fmax(rows->most_walks, columns->most_walks));
    recursion->walks.stride = recursion->distances.stride = stride_for(columns->widest);
    recursion->totals.stride = round_up(extent_size(columns->graphs), WALK_TILE);
    match_labels(recursion);
    clear(recursion->totals, MAX_PLANES, recursion->totals.stride);
    clear(recursion->walks, rows->levels[0].count, columns->levels[0].count);
    clear(recursion->distances, rows->levels[0].count, columns->levels[0].count);
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        size_t column = columns->levels[0].runs[match->column_run].first;
        *entry(recursion->walks, match->rows.first, column) = 1;
    }
    if (recursion->wide)
        exact_advance(recursion);
}

/* Keeps the rows whose parents were live. The plain recursion needs every row's W for the next
 * level, so it can only stop as a whole. */
static void choose_rows(struct recursion *recursion) {
    const struct panel_level *rows = row_level(recursion);
    bool any_live = false;
    for (size_t m = 0; m < recursion->match_count; m++) {
        struct match *match = &recursion->matches[m];
        struct extent run = rows->runs[match->row_run];
        any_live |= extent_size(match->live) > 0;
        if (recursion->plan.kind != RECURSION_WALKS) {
            const uint32_t *parents = rows->parents.items; /* one a row, ascending */
            while (run.first < run.end && parents[run.first] < match->live.first)
                run.first++;
            while (run.first < run.end && parents[run.end - 1] >= match->live.end)
                run.end--;
        }
        match->rows = run;
    }
    if (!any_live)
        recursion->match_count = 0;
}

/* Applies the lists of whole tiles, `extent`, to some columns of `in`. */
static void spread(const struct recursion *recursion, struct walk_matrix out, struct walk_matrix in,
                   const struct walk_lists *lists, struct extent extent, struct extent columns) {
    struct walk_lists part = *lists;
    part.starts += extent.first;
    part.count = extent_size(extent);
    recursion->plan.kernels->walk_spread(from_column(out, extent.first), in, &part, columns.first,
                                         columns.end);
}

static struct extent whole_tiles(struct extent extent) {
    return (struct extent){extent.first - extent.first % WALK_TILE,
                           round_up(extent.end, WALK_TILE)};
}

/* W becomes A W B, with the colours' children as A and B. Each product also transposes. */
static void advance_walks(struct recursion *recursion) {
    const struct panel_level *rows = row_level(recursion), *columns = column_level(recursion);
    struct walk_matrix half = {recursion->half_walks, rows->count};
    size_t done = 0; /* neighbouring labels can share a tile */
    for (size_t m = 0; m < recursion->match_count; m++) {
        if (extent_size(recursion->matches[m].rows) == 0)
            continue;
        struct extent tiles = whole_tiles(recursion->matches[m].rows);
        tiles.first = max_size(tiles.first, done);
        spread(recursion, half, recursion->walks, &rows->children, tiles,
               (struct extent){0, columns[-1].count});
        done = tiles.end;
    }
    if (recursion->level + 1 < recursion->rows->level_count)
        clear(recursion->walks, rows->count, columns->count);
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        if (extent_size(match->rows) > 0)
            spread(recursion, recursion->walks, half, &columns->children,
                   columns->runs[match->column_run], match->rows);
    }
}

/* Each pair of colours takes over its parents' distance. */
static void advance_distances(struct recursion *recursion) {
    const struct panel_level *rows = row_level(recursion), *columns = column_level(recursion);
    struct walk_matrix half = {recursion->half_distances, rows->count};
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        if (extent_size(match->rows) > 0)
            spread(recursion, half, recursion->distances, &rows->parents, whole_tiles(match->rows),
                   columns[-1].runs[match->column_run]);
    }
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        if (extent_size(match->rows) > 0)
            spread(recursion, recursion->distances, half, &columns->parents,
                   columns->runs[match->column_run], match->rows);
    }
}

void recursion_advance(struct recursion *recursion) {
    recursion->level++;
    choose_rows(recursion);
    if (recursion->match_count == 0)
        return;
    if (recursion->plan.kind != RECURSION_OUTER)
        advance_walks(recursion);
    if (has_distances(&recursion->plan))
        advance_distances(recursion);
    if (recursion->wide)
        exact_advance(recursion);
}

/* The pair of a colour with itself is worked out in the same order here as in any other run, so its
 * distance is exactly 0 there, rounding or not. */
void recursion_take_own(const struct recursion *recursion) {
    const struct panel_level *rows = row_level(recursion), *columns = column_level(recursion);
    for (size_t m = 0; m < recursion->match_count; m++) {
        size_t c = columns->runs[m].first;
        for (size_t r = rows->runs[m].first; r < rows->runs[m].end; r++, c++) {
            size_t at = r * recursion->walks.stride + c;
            rows->own[r] = columns->own[c] = recursion->walks.data[at];
            rows->exact_own[r] = columns->exact_own[c] =
                recursion->wide ? recursion->exact_walks[at] : (wide_count)rows->own[r];
        }
    }
}

static void measure_row(struct recursion *recursion, size_t row, struct extent run) {
    const struct kernels *kernels = recursion->plan.kernels;
    double own = row_level(recursion)->own[row];
    const double *others = column_level(recursion)->own + run.first;
    double *walks = entry(recursion->walks, row, run.first);
    double *distances = entry(recursion->distances, row, run.first);
    bool wanted = has_distances(&recursion->plan);
    if (recursion->plan.kind == RECURSION_OUTER)
        kernels->walk_outer(wanted ? distances : recursion->half_distances, walks, own, others,
                            extent_size(run));
    else if (recursion->wide)
        exact_measure(recursion, row, run);
    else if (wanted)
        kernels->walk_distance(distances, walks, own, others, extent_size(run));
}

void recursion_measure(struct recursion *recursion) {
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        for (size_t r = match->rows.first; r < match->rows.end; r++)
            measure_row(recursion, r, column_level(recursion)->runs[match->column_run]);
    }
}

/* For a beta without an instruction of its own, W^beta stands in for W. */
static void raise_walks(struct recursion *recursion, struct walk_pairs *pairs) {
    double *raised = pairs->feedback ? pairs->walks : recursion->half_walks;
    for (size_t r = 0; r < pairs->rows; r++) {
        for (size_t at = r * pairs->stride; at < r * pairs->stride + pairs->width; at++)
            raised[at] = portable_power(pairs->walks[at], recursion->plan.last_beta);
    }
    pairs->walks = raised;
}

static void sum_match(struct recursion *recursion, struct match *match, struct walk_matrix sums) {
    const struct recursion_plan *plan = &recursion->plan;
    struct extent run = column_level(recursion)->runs[match->column_run], live = match->rows;
    struct walk_pairs pairs = {.walks = entry(recursion->walks, live.first, run.first),
                               .distances = entry(recursion->distances, live.first, run.first),
                               .stride = recursion->walks.stride,
                               .rows = extent_size(live),
                               .width = extent_size(run),
                               .sizes = row_level(recursion)->sizes + live.first,
                               .alphas = plan->alphas,
                               .alpha_count = plan->alpha_count,
                               .feedback = plan->kind == RECURSION_FEEDBACK,
                               .live = recursion->live + live.first};
    if (plan->last_beta != 1)
        raise_walks(recursion, &pairs);
    memset(pairs.live, 0, pairs.rows);
    plan->kernels->walk_sum(from_column(sums, run.first), &pairs);
    while (live.first < live.end && !recursion->live[live.first])
        live.first++;
    while (live.first < live.end && !recursion->live[live.end - 1])
        live.end--;
    match->live = live;
}

/* From a sum for each colour of the columns to one for each of their graphs. */
static void add_to_totals(struct recursion *recursion, struct walk_matrix sums, size_t planes) {
    const struct panel_level *columns = column_level(recursion);
    const struct kernels *kernels = recursion->plan.kernels;
    uint32_t numbers[MAX_PLANES + 1];
    double ones[MAX_PLANES + 1];
    for (size_t p = 0; p <= MAX_PLANES; p++) {
        numbers[p] = (uint32_t)min_size(p, planes);
        ones[p] = 1;
    }
    struct walk_lists identity = {numbers, numbers, ones, round_up(planes, WALK_TILE)};
    struct walk_matrix turned = {recursion->turned_sums, identity.count};
    struct walk_matrix gains = {recursion->gains, recursion->totals.stride};
    kernels->walk_spread(turned, sums, &identity, 0, columns->count);
    kernels->walk_spread(gains, turned, &columns->members, 0, planes);
    kernels->walk_add(recursion->totals.data, gains.data, 1, planes * gains.stride);
}

void recursion_sum(struct recursion *recursion) {
    if (recursion->match_count == 0)
        return;
    size_t planes = WALK_POWERS * recursion->plan.alpha_count;
    struct walk_matrix sums = {recursion->sums, recursion->walks.stride};
    clear(sums, planes, column_level(recursion)->count);
    bool any_live = false;
    for (size_t m = 0; m < recursion->match_count; m++) {
        sum_match(recursion, &recursion->matches[m], sums);
        any_live |= extent_size(recursion->matches[m].live) > 0;
    }
    if (any_live)
        add_to_totals(recursion, sums, planes);
}
