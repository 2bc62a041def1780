#include "hdc/snapshot.h"

#include "hdc/encoder.h"

#include <assert.h>
#include <string.h>

/* The product of two vectors less their means, from their plain product and their sums. */
static double centred(wide product, wide a_sum, wide b_sum, size_t dim) {
    return wide_to_double(product * (wide)dim - a_sum * b_sum) / (double)dim;
}

/* Rounding. A direction is no longer than 1, and a snapshot is within sqrt(D) units of one, which
 * is less than 1/4. Each term of a squared distance is thus below 4, and comes from exact integers
 * by at most eight roundings, so the sum errs by less than 2^-46. The factor covers the float
 * additions along a chain of MAX_STAMPS heirs (hdc/drift.h). */
static double safe_root(double square) {
    return sqrt(square + 0x1p-46) * (1 + 0x1p-11);
}

/* R less its offset. The magnitudes are below 2^23. */
static void write_digits(const struct class_vector *vector, size_t dim, int32_t *restrict out) {
    const int16_t *words = vector->words;
    const int8_t *bytes = vector->byte_count ? vector->bytes[0] : NULL;
    int shift = __builtin_ctzll((uint64_t)(bytes ? vector->byte_weight : 1));
    for (size_t d = 0; d < dim; d++)
        out[d] = (words ? words[d] : 0) + (bytes ? (int32_t)((uint32_t)bytes[d] << shift) : 0);
}

void snapshot_take(struct snapshot *snapshot, const struct associative_memory *memory, size_t c,
                   int32_t *scratch) {
    enum { FULL = (1 << 24) - 1 };
    const struct kernels *kernels = memory->kernels;
    size_t dim = memory->arch.dim, padded = padded_dim(dim);
    struct encoded *q = &snapshot->q;
    write_digits(&memory->classes[c], dim, scratch);

    /* The range is stretched to three bytes, of which the upper two are kept. */
    struct range range = kernels->range_i32(scratch, dim);
    int32_t factor = FULL / (range.high > range.low ? range.high - range.low : 1);
    struct narrowing how = {factor, (int32_t)(-(int64_t)factor * range.low), {0, FULL}, 0};
    struct moments planes[2];
    for (size_t p = 0; p < 2; p++) {
        int8_t *plane = encoded_plane(q, p, dim);
        how.byte++;
        kernels->narrow_i32(plane, scratch, dim, how);
        memset(plane + dim, 0, padded - dim);
        planes[p] = kernels->moments_i8(plane, padded);
    }
    q->planes = 2;
    q->scale = 1;
    q->offset = 0;
    q->sum = planes[0].sum + 256 * planes[1].sum;
    q->square = planes[0].square + 512 * kernels->dot_i8(q->row, q->upper, padded) +
                65536 * planes[1].square;

    double unit = quotient(256.0 / factor, memory->classes[c].norm);
    snapshot->unit = unit;
    snapshot->high_sum = planes[1].sum;
    snapshot->square = unit * unit * centred(q->square, q->sum, q->sum, dim);
    snapshot->coarse_square =
        65536 * unit * unit * centred(planes[1].square, planes[1].sum, planes[1].sum, dim);
    snapshot->blur =
        safe_root(unit * unit * centred(planes[0].square, planes[0].sum, planes[0].sum, dim));
}

/* R's offset is taken out first, which changes no centred product, and keeps them in 128 bits. */
double snapshot_distance_to_class(const struct snapshot *snapshot,
                                  const struct associative_memory *memory, size_t c) {
    const struct class_vector *vector = &memory->classes[c];
    size_t dim = memory->arch.dim;
    wide offset = vector->offset, total = vector->total - offset * (wide)dim;
    wide square = vector->square - offset * (vector->total + total);
    wide product = exact_product(memory, &snapshot->q, c) - offset * snapshot->q.sum;
    double scale = quotient(1, vector->norm);
    return safe_root(scale * scale * centred(square, total, total, dim) + snapshot->square -
                     2 * scale * snapshot->unit * centred(product, total, snapshot->q.sum, dim));
}

struct distances snapshot_distances(const struct snapshot *a, const struct snapshot *b,
                                    const struct associative_memory *memory) {
    const int8_t *left[] = {a->q.row, a->q.upper}, *right[] = {b->q.row, b->q.upper};
    size_t dim = memory->arch.dim;
    int64_t dots[4];
    memory->kernels->dot_i8_many(dots, left, 2, right, 2, padded_dim(dim));
    int64_t high = 256 * (dots[2] + 256 * dots[3]), whole = high + dots[0] + 256 * dots[1];
    double fine = a->unit * b->unit * centred(whole, a->q.sum, b->q.sum, dim);
    double coarse = a->unit * b->unit * centred(high, (wide)256 * a->high_sum, b->q.sum, dim);
    return (struct distances){(float)safe_root(a->square + b->square - 2 * fine),
                              (float)safe_root(a->coarse_square + b->square - 2 * coarse)};
}

void coarse_products(const struct associative_memory *memory,
                     const struct snapshot *const *snapshots, const struct encoded *const *samples,
                     size_t sample_count, const uint32_t *classes, size_t count, double *products) {
    enum { GROUP = 24 };
    int64_t dim = memory->arch.dim, dots[ENCODER_BATCH * GROUP];
    const int8_t *rows[ENCODER_BATCH], *copies[GROUP];
    assert(sample_count <= ENCODER_BATCH);
    for (size_t i = 0; i < sample_count; i++)
        rows[i] = samples[i]->row;
    for (size_t start = 0; start < count; start += GROUP) {
        size_t size = min_size(GROUP, count - start);
        for (size_t j = 0; j < size; j++)
            copies[j] = snapshots[classes ? classes[start + j] : start + j]->q.upper;
        memory->kernels->dot_i8_many(dots, rows, sample_count, copies, size,
                                     padded_dim(memory->arch.dim));
        for (size_t j = 0; j < size; j++) {
            size_t c = classes ? classes[start + j] : start + j;
            double scale = 256 * snapshots[c]->unit / (double)dim;
            /* As centred(), but these terms are below 2^56. */
            for (size_t i = 0; i < sample_count; i++) {
                const struct encoded *x = samples[i];
                int64_t product = dim * x->scale * dots[i * size + j] -
                                  (x->sum - dim * x->offset) * snapshots[c]->high_sum;
                products[i * memory->class_count + c] = scale * (double)product;
            }
        }
    }
}
