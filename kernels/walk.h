/* The walk kernels on vectors. Included by tier.c. */
#include "kernels/walk_kernels.h"
#include "kernels/walk_lanes.h"

/* Inlined with constant counts and then unrolled, small arrays of vectors stay in registers. */
#define WALK_INLINE static inline __attribute__((always_inline))
#define WALK_UNROLL _Pragma("GCC unroll 12")

/* walk_exp() in each lane. Lanes past the cut-off compute exp(0), which cannot underflow. */
static inline walk_vector walk_exp_lanes(walk_vector exponent) {
    walk_vector x = walk_where_above(exponent, WALK_EXP_CUTOFF, exponent);
    WALK_EXP_PARTS(walk_vector, x, rounded, fraction);
    walk_vector scale = (walk_vector)(((walk_bits)rounded + WALK_EXP_BIAS) << 52);
    return walk_where_above(exponent, WALK_EXP_CUTOFF, fraction * scale * 0x1p-64);
}

/* So many vectors of columns share the work of following a list. */
enum { WALK_SPAN = 4 };

WALK_INLINE void walk_follow(walk_vector tiles[][WALK_LANES], struct walk_matrix in,
                             const struct walk_lists *lists, size_t span) {
    size_t e = lists->starts[0];
    for (size_t i = 0; i < WALK_LANES; i++) {
        walk_vector sums[WALK_SPAN] = {0};
        for (size_t stop = lists->starts[i + 1]; e < stop; e++) {
            const double *row = in.data + lists->items[e] * in.stride;
            WALK_UNROLL
            for (size_t t = 0; t < span; t++)
                sums[t] += lists->weights[e] * walk_load(row + t * WALK_LANES);
        }
        WALK_UNROLL
        for (size_t t = 0; t < span; t++)
            tiles[t][i] = sums[t];
    }
}

/* Stores the tile's columns, numbered from j, that lie in first .. end - 1. */
WALK_INLINE void walk_store_turned(struct walk_matrix out, const walk_vector *rows, size_t j,
                                   size_t first, size_t end) {
    walk_vector tile[WALK_LANES];
    WALK_UNROLL
    for (size_t i = 0; i < WALK_LANES; i++)
        tile[i] = rows[i];
    walk_transpose(tile);
    double *to = out.data + j * out.stride;
    if (j >= first && j + WALK_LANES <= end) {
        WALK_UNROLL
        for (size_t i = 0; i < WALK_LANES; i++)
            walk_store(to + i * out.stride, tile[i]);
        return;
    }
    WALK_UNROLL
    for (size_t i = 0; i < WALK_LANES; i++) {
        if (j + i >= first && j + i < end)
            walk_store(to + i * out.stride, tile[i]);
    }
}

static void walk_spread(struct walk_matrix out, struct walk_matrix in,
                        const struct walk_lists *lists, size_t first, size_t end) {
    struct walk_lists some = *lists;
    for (size_t r = 0; r < some.count; r += WALK_LANES, some.starts += WALK_LANES) {
        for (size_t j = first - first % WALK_LANES; j < end;) {
            walk_vector tiles[WALK_SPAN][WALK_LANES];
            struct walk_matrix part = {in.data + j, in.stride};
            size_t left = (end - j - 1) / WALK_LANES + 1;
            if (left == 1)
                walk_follow(tiles, part, &some, 1);
            else if (left == 2)
                walk_follow(tiles, part, &some, 2);
            else if (left == 3)
                walk_follow(tiles, part, &some, 3);
            else
                walk_follow(tiles, part, &some, WALK_SPAN);
            for (size_t t = 0; t < left && t < WALK_SPAN; t++, j += WALK_LANES)
                walk_store_turned((struct walk_matrix){out.data + r, out.stride}, tiles[t], j,
                                  first, end);
        }
    }
}

static void walk_distance(double *distances, const double *walks, double own, const double *others,
                          size_t width) {
    for (size_t j = 0; j < width; j += WALK_LANES) {
        walk_vector common = walk_load(walks + j);
        walk_vector step = (own + walk_load(others + j)) - (common + common);
        walk_store(distances + j, walk_load(distances + j) + walk_where_above(step, 0, step));
    }
}

static void walk_outer(double *distances, double *walks, double own, const double *others,
                       size_t width) {
    for (size_t j = 0; j < width; j += WALK_LANES) {
        walk_vector other = walk_load(others + j);
        walk_store(walks + j, own * other);
        walk_store(distances + j, walk_load(distances + j) + (own - other) * (own - other));
    }
}

enum { WALK_STRIP_ROWS = 64 };

/* What a call of walk_sum() needs to know of its alphas. Constant shapes get loops of their own. */
enum walk_alphas { WALK_ZERO, WALK_ONE, WALK_TWO_TENFOLD, WALK_ANY };

WALK_INLINE bool walk_any_live(walk_vector exponent) {
    return walk_any_above(exponent, (walk_vector){0} + WALK_EXP_CUTOFF);
}

/* Lists the rows whose vector has a pair above the cut-off. Doing that first, and without a branch,
 * keeps the long chains of exp() free of mispredictions, so that they overlap. */
WALK_INLINE size_t walk_list_live(uint32_t *rows, const struct walk_pairs *pairs) {
    size_t count = 0;
    for (uint32_t r = 0; r < pairs->rows; r++) {
        walk_vector distance = walk_load(pairs->distances + r * pairs->stride);
        rows[count] = r;
        if (walk_any_live(-pairs->alphas[0] * distance))
            count++;
        else if (pairs->feedback)
            walk_store(pairs->walks + r * pairs->stride, (walk_vector){0});
    }
    return count;
}

WALK_INLINE void walk_sum_row(walk_vector sums[][WALK_POWERS], const struct walk_pairs *pairs,
                              size_t r, size_t alpha_count, enum walk_alphas shape) {
    walk_vector distance = walk_load(pairs->distances + r * pairs->stride);
    walk_vector walks = walk_load(pairs->walks + r * pairs->stride), root = walk_root(walks);
    walk_vector similarity = (walk_vector){0} + 1.0;
    WALK_UNROLL
    for (size_t a = 0; a < WALK_MAX_ALPHAS; a++) {
        if (a == alpha_count)
            break;
        walk_vector exponent = -pairs->alphas[a] * distance;
        if (a > 0 && ((shape == WALK_TWO_TENFOLD && a < 3) || walk_is_tenfold(pairs->alphas, a))) {
            walk_vector base = walk_where_above(exponent, WALK_EXP_CUTOFF, similarity);
            WALK_TENTH_POWER(walk_vector, base, similarity);
        } else if (a > 0 && !walk_any_live(exponent)) {
            break;
        } else if (shape != WALK_ZERO) {
            similarity = walk_exp_lanes(exponent);
        }
        walk_vector term = pairs->sizes[r] * similarity;
        sums[a][0] += term;
        sums[a][1] += term * root;
        sums[a][2] += term * walks;
    }
    if (shape <= WALK_ONE && pairs->feedback)
        walk_store(pairs->walks + r * pairs->stride, similarity);
}

/* One vector of columns, and at most WALK_STRIP_ROWS rows. */
WALK_INLINE void walk_sum_strip(struct walk_matrix out, const struct walk_pairs *pairs,
                                enum walk_alphas shape) {
    uint32_t rows[WALK_STRIP_ROWS];
    size_t count = walk_list_live(rows, pairs);
    size_t alpha_count = shape <= WALK_ONE           ? 1
                         : shape == WALK_TWO_TENFOLD ? WALK_MAX_ALPHAS
                                                     : pairs->alpha_count;
    if (count == 0)
        return;
    walk_vector sums[WALK_MAX_ALPHAS][WALK_POWERS] = {0};
    WALK_UNROLL
    for (size_t p = 0; p < WALK_POWERS * alpha_count; p++)
        sums[p / WALK_POWERS][p % WALK_POWERS] = walk_load(out.data + p * out.stride);
    for (size_t i = 0; i < count; i++) {
        pairs->live[rows[i]] = 1;
        walk_sum_row(sums, pairs, rows[i], alpha_count, shape);
    }
    WALK_UNROLL
    for (size_t p = 0; p < WALK_POWERS * alpha_count; p++)
        walk_store(out.data + p * out.stride, sums[p / WALK_POWERS][p % WALK_POWERS]);
}

WALK_INLINE void walk_sum_shaped(struct walk_matrix sums, const struct walk_pairs *pairs,
                                 enum walk_alphas shape) {
    double alphas[WALK_MAX_ALPHAS] = {0}; /* no store can alias a copy */
    memcpy(alphas, pairs->alphas, pairs->alpha_count * sizeof *alphas);
    for (size_t r = 0; r < pairs->rows; r += WALK_STRIP_ROWS) {
        struct walk_pairs part = *pairs;
        part.rows = pairs->rows - r < WALK_STRIP_ROWS ? pairs->rows - r : WALK_STRIP_ROWS;
        part.alphas = alphas;
        part.feedback &= shape <= WALK_ONE;
        part.sizes += r;
        part.live += r;
        part.walks += r * part.stride;
        part.distances += r * part.stride;
        for (size_t j = 0; j < part.width; j += WALK_LANES) {
            walk_sum_strip((struct walk_matrix){sums.data + j, sums.stride}, &part, shape);
            part.walks += WALK_LANES;
            part.distances += WALK_LANES;
        }
    }
}

static void walk_sum(struct walk_matrix sums, const struct walk_pairs *pairs) {
    if (pairs->alpha_count == 1 && pairs->alphas[0] == 0)
        walk_sum_shaped(sums, pairs, WALK_ZERO);
    else if (pairs->alpha_count == 1)
        walk_sum_shaped(sums, pairs, WALK_ONE);
    else if (pairs->alpha_count == WALK_MAX_ALPHAS && walk_is_tenfold(pairs->alphas, 1) &&
             walk_is_tenfold(pairs->alphas, 2))
        walk_sum_shaped(sums, pairs, WALK_TWO_TENFOLD);
    else
        walk_sum_shaped(sums, pairs, WALK_ANY);
}

static void walk_add(double *sums, const double *row, double factor, size_t width) {
    for (size_t j = 0; j < width; j += WALK_LANES)
        walk_store(sums + j, walk_load(sums + j) + factor * walk_load(row + j));
}
