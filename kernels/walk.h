/* The walk kernels on vectors. Included by tier.c. */
#include "kernels/walk_kernels.h"
#include "kernels/walk_lanes.h"

/* Unrolled, a tile's vectors stay in registers, and each list has a branch of its own to predict.
 */
#define WALK_UNROLL _Pragma("GCC unroll 8")

/* walk_exp() in each lane. Lanes past the cut-off compute exp(0), which cannot underflow. */
static inline walk_vector walk_exp_lanes(walk_vector exponent) {
    walk_vector x = walk_where_above(exponent, WALK_EXP_CUTOFF, exponent);
    WALK_EXP_PARTS(walk_vector, x, rounded, fraction);
    walk_vector scale = (walk_vector)(((walk_bits)rounded + WALK_EXP_BIAS) << 52);
    return walk_where_above(exponent, WALK_EXP_CUTOFF, fraction * scale * 0x1p-64);
}

static void walk_spread(struct walk_matrix out, struct walk_matrix in,
                        const struct walk_lists *lists, size_t first, size_t end) {
    const struct walk_lists own = *lists; /* the stores could alias the caller's copy */
    for (size_t r = 0; r < own.count; r += WALK_LANES) {
        for (size_t j = first - first % WALK_LANES; j < end; j += WALK_LANES) {
            walk_vector tile[WALK_LANES];
            size_t e = own.starts[r];
            WALK_UNROLL for (size_t i = 0; i < WALK_LANES; i++) {
                walk_vector sum = {0};
                for (size_t stop = own.starts[r + i + 1]; e < stop; e++)
                    sum += own.weights[e] * walk_load(in.data + j + own.items[e] * in.stride);
                tile[i] = sum;
            }
            walk_transpose(tile);
            WALK_UNROLL for (size_t i = 0; i < WALK_LANES; i++) {
                if (j + i - first < end - first)
                    walk_store(out.data + (j + i) * out.stride + r, tile[i]);
            }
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

/* The vectors of one column that still hold a pair above the cut-off. Listing them without a
 * branch keeps the long chains of exp() free of mispredictions, so that they overlap. */
enum { WALK_STRIP_ROWS = 32 };

struct walk_strip {
    size_t rows[WALK_STRIP_ROWS], count;
    walk_vector roots[WALK_STRIP_ROWS]; /* by row */
};

static inline void walk_keep_live(struct walk_strip *strip, const struct walk_pairs *pairs,
                                  double alpha) {
    const walk_vector cutoff = (walk_vector){0} + WALK_EXP_CUTOFF;
    size_t kept = 0;
    for (size_t i = 0, count = strip->count; i < count; i++) {
        size_t r = strip->rows[i];
        strip->rows[kept] = r;
        kept += walk_any_above(-alpha * walk_load(pairs->distances + r * pairs->stride), cutoff);
    }
    strip->count = kept;
}

static inline void walk_sum_alpha(struct walk_matrix sums, const struct walk_strip *strip,
                                  const struct walk_pairs *pairs, double alpha,
                                  walk_vector *similarities) {
    walk_vector plain = walk_load(sums.data), rooted = walk_load(sums.data + sums.stride);
    walk_vector whole = walk_load(sums.data + 2 * sums.stride);
    for (size_t i = 0; i < strip->count; i++) {
        size_t r = strip->rows[i], at = r * pairs->stride;
        walk_vector similarity = alpha == 0
                                     ? (walk_vector){0} + 1.0
                                     : walk_exp_lanes(-alpha * walk_load(pairs->distances + at));
        walk_vector term = pairs->sizes[r] * similarity;
        plain += term;
        rooted += term * strip->roots[r];
        whole += term * walk_load(pairs->walks + at);
        similarities[i] = similarity;
    }
    walk_store(sums.data, plain);
    walk_store(sums.data + sums.stride, rooted);
    walk_store(sums.data + 2 * sums.stride, whole);
}

/* One vector of columns, and at most WALK_STRIP_ROWS rows. */
static inline void walk_sum_strip(struct walk_matrix sums, const struct walk_pairs *pairs) {
    struct walk_strip strip;
    walk_vector similarities[WALK_STRIP_ROWS];
    for (strip.count = 0; strip.count < pairs->rows; strip.count++)
        strip.rows[strip.count] = strip.count;
    walk_keep_live(&strip, pairs, pairs->alphas[0]);
    for (size_t i = 0; i < strip.count; i++) {
        size_t r = strip.rows[i];
        pairs->live[r] = 1;
        strip.roots[r] = walk_root(walk_load(pairs->walks + r * pairs->stride));
    }
    for (size_t a = 0; strip.count;) {
        walk_sum_alpha(sums, &strip, pairs, pairs->alphas[a], similarities);
        if (++a == pairs->alpha_count)
            break;
        sums.data += WALK_POWERS * sums.stride;
        walk_keep_live(&strip, pairs, pairs->alphas[a]);
    }
    if (!pairs->feedback)
        return;
    for (size_t r = 0; r < pairs->rows; r++)
        walk_store(pairs->walks + r * pairs->stride, (walk_vector){0});
    for (size_t i = 0; i < strip.count; i++)
        walk_store(pairs->walks + strip.rows[i] * pairs->stride, similarities[i]);
}

static void walk_sum(struct walk_matrix sums, const struct walk_pairs *pairs) {
    for (size_t r = 0; r < pairs->rows; r += WALK_STRIP_ROWS) {
        struct walk_pairs part = *pairs;
        part.rows = pairs->rows - r < WALK_STRIP_ROWS ? pairs->rows - r : WALK_STRIP_ROWS;
        part.sizes += r;
        part.live += r;
        for (size_t j = 0; j < pairs->width; j += WALK_LANES) {
            part.walks = pairs->walks + r * pairs->stride + j;
            part.distances = pairs->distances + r * pairs->stride + j;
            walk_sum_strip((struct walk_matrix){sums.data + j, sums.stride}, &part);
        }
    }
}

static void walk_add(double *sums, const double *row, double factor, size_t width) {
    for (size_t j = 0; j < width; j += WALK_LANES)
        walk_store(sums + j, walk_load(sums + j) + factor * walk_load(row + j));
}
