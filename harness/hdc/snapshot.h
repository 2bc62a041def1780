/* A class's direction at one moment, in 16 bits an element.
 *
 * A direction is R / |R|, less its mean. The snapshot s is unit * q, less its mean, for a vector of
 * integers q. Its high bytes alone give a coarse copy, which is scored twice as fast as R. No bound
 * assumes that either is near the direction: every distance is measured, by exact products. */
#ifndef HDLAB_HDC_SNAPSHOT_H
#define HDLAB_HDC_SNAPSHOT_H

#include "hdc/similarity.h"

#include <math.h>

struct snapshot {
    struct encoded q; /* the owner points `row` and `upper` at a plane each */
    int64_t high_sum;
    double unit;
    double square, coarse_square; /* of s, and of its coarse copy */
    double blur;                  /* at least the distance between the two */
};

/* Whether a class's R is narrow enough for the two functions that follow. */
static inline bool snapshot_is_possible(const struct class_vector *vector) {
    return vector->byte_count <= 1;
}

/* Whether coarse copies are any cheaper to score than this memory's resultants. */
static inline bool coarse_scoring_pays(const struct associative_memory *memory) {
    return memory->arch.resultant > TYPE_INT8 && memory->class_count >= 4;
}

/* `scratch` has room for dim elements. */
void snapshot_take(struct snapshot *snapshot, const struct associative_memory *memory, size_t c,
                   int32_t *scratch);

/* Of an encoded vector x = m + v, with m its mean: |x|, and |v|. */
static inline double encoded_norm(const struct encoded *x) {
    return sqrt(wide_to_double(x->square));
}

static inline double encoded_spread(const struct encoded *x, size_t dim) {
    return sqrt(wide_to_double(x->square * dim - (wide)x->sum * x->sum) / (double)dim);
}

/* The sum of the elements of R / |R|. */
static inline double direction_total(const struct class_vector *vector) {
    return quotient(wide_to_double(vector->total), vector->norm);
}

/* Upper bounds on the distance to a class's present direction, and from a snapshot, and from its
 * coarse copy, to another snapshot. */
struct distances {
    float fine, coarse;
};
double snapshot_distance_to_class(const struct snapshot *snapshot,
                                  const struct associative_memory *memory, size_t c);
struct distances snapshot_distances(const struct snapshot *a, const struct snapshot *b,
                                    const struct associative_memory *memory);

static inline bool have_one_plane(const struct encoded *const *samples, size_t count) {
    while (count > 0 && samples[count - 1]->planes == 1)
        count--;
    return count == 0;
}

/* Writes the product of sample i and the coarse copy of a class c to products[i * class_count + c],
 * for the listed classes (NULL: the first `count`). `snapshots` has one for each class. There are
 * at most ENCODER_BATCH samples, each of one plane. */
void coarse_products(const struct associative_memory *memory,
                     const struct snapshot *const *snapshots, const struct encoded *const *samples,
                     size_t sample_count, const uint32_t *classes, size_t count, double *products);

#endif
