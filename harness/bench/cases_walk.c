/* The walk kernels' inner loops. The dimension is the number of pairs of colours in a call. */
#include "bench/case.h"

#include "base/memory.h"

/* A molecule's colours against a panel's. An atom has about this many neighbours. */
enum { ROWS = 2 * WALK_TILE, DEGREE = 3, ENTRIES = ROWS * DEGREE };

static size_t row_width(size_t dim) {
    return round_up(dim, WALK_TILE);
}

static size_t matrix_width(size_t dim) {
    return round_up(dim / ROWS + 1, WALK_TILE);
}

static struct operand doubles(size_t count, enum access access) {
    return (struct operand){count * sizeof(double), access, CONTENT_DOUBLES, 0};
}

static struct shape spread_shape(size_t dim) {
    size_t pairs = ROWS * matrix_width(dim);
    return (struct shape){
        .operands = {doubles(pairs, ACCESS_WRITE),
                     doubles(pairs, ACCESS_READ),
                     doubles(ENTRIES, ACCESS_READ),
                     {(ROWS + 1) * sizeof(uint32_t), ACCESS_READ, CONTENT_ZEROS, 0},
                     {ENTRIES * sizeof(uint32_t), ACCESS_READ, CONTENT_ZEROS, 0}}};
}

static void prepare_spread(const struct operand_set *set, size_t dim) {
    (void)dim;
    uint32_t *starts = set->operand[3], *items = set->operand[4];
    for (uint32_t r = 0; r <= ROWS; r++)
        starts[r] = r * DEGREE;
    for (uint32_t e = 0; e < ENTRIES; e++)
        items[e] = e * 7 % ROWS;
}

static int spread(const struct kernels *kernels, void *const *v, size_t width) {
    struct walk_lists lists = {v[3], v[4], v[2], ROWS};
    kernels->walk_spread((struct walk_matrix){v[0], ROWS}, (struct walk_matrix){v[1], width},
                         &lists, 0, width);
    return 0;
}

DEFINE_RUN(walk_spread, spread(kernels, v, matrix_width(dim)))
const struct kernel_case walk_spread_case = {spread_shape, run_walk_spread, prepare_spread};

static struct shape distance_shape(size_t dim) {
    size_t width = row_width(dim);
    return (struct shape){.operands = {doubles(width, ACCESS_UPDATE), doubles(width, ACCESS_READ),
                                       doubles(width, ACCESS_READ)}};
}

DEFINE_CASE(walk_distance, distance_shape, v[0], v[1], 0.5, v[2], row_width(dim));

static struct shape outer_shape(size_t dim) {
    struct shape shape = distance_shape(dim);
    shape.operands[1].access = ACCESS_WRITE;
    return shape;
}

DEFINE_CASE(walk_outer, outer_shape, v[0], v[1], 0.5, v[2], row_width(dim));

/* The paper's grid, on pairs that are all above the cut-off but for the last alpha. */
static const double alphas[] = {0.01, 0.1, 1, 1000};

static struct shape sum_shape(size_t dim) {
    size_t width = matrix_width(dim);
    return (struct shape){
        .operands = {doubles(WALK_POWERS * COUNT_OF(alphas) * width, ACCESS_UPDATE),
                     doubles(ROWS * width, ACCESS_READ),
                     doubles(ROWS * width, ACCESS_READ),
                     doubles(ROWS, ACCESS_READ),
                     {ROWS, ACCESS_WRITE, CONTENT_ZEROS, 0}}};
}

static int sum(const struct kernels *kernels, void *const *v, size_t width) {
    struct walk_pairs pairs = {v[1],  v[2], width, ROWS, width, v[3], alphas, COUNT_OF(alphas),
                               false, v[4]};
    kernels->walk_sum((struct walk_matrix){v[0], width}, &pairs);
    return 0;
}

static void prepare_sum(const struct operand_set *set, size_t dim) {
    double *distances = set->operand[2];
    for (size_t i = 0; i < ROWS * matrix_width(dim); i++)
        distances[i] = 1 + 500 * distances[i];
}

DEFINE_RUN(walk_sum, sum(kernels, v, matrix_width(dim)))
const struct kernel_case walk_sum_case = {sum_shape, run_walk_sum, prepare_sum};

static struct shape add_shape(size_t dim) {
    return (struct shape){
        .operands = {doubles(row_width(dim), ACCESS_UPDATE), doubles(row_width(dim), ACCESS_READ)}};
}

DEFINE_CASE(walk_add, add_shape, v[0], v[1], 2, row_width(dim));
