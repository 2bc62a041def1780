#include "hdc/similarity.h"

#include <assert.h>
#include <math.h>

enum { GROUP = 24, MAX_ROWS = SCORING_BLOCK * MAX_PLANES };

/* A block of samples as the kernels see it: a row for each plane. */
struct rows {
    const struct encoded *const *samples;
    size_t sample_count, count;
    const int8_t *planes[MAX_ROWS];
    int64_t weights[MAX_ROWS];
    size_t owners[MAX_ROWS];
};

/* One digit of up to GROUP classes; not every class has every digit. */
struct digits {
    size_t count;
    int64_t weights[GROUP];
    size_t owners[GROUP];
    int64_t dots[MAX_ROWS * GROUP];
};

static void list_rows(struct rows *rows, const struct encoded *const *samples, size_t count,
                      size_t dim) {
    assert(count <= SCORING_BLOCK);
    rows->samples = samples;
    rows->sample_count = count;
    rows->count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t plane = 0; plane < samples[i]->planes; plane++, rows->count++) {
            rows->planes[rows->count] = encoded_plane(samples[i], plane, dim);
            rows->weights[rows->count] = plane_weight(samples[i], plane);
            rows->owners[rows->count] = i;
        }
    }
}

static void add_dots(wide products[][GROUP], const struct rows *rows, const struct digits *digits) {
    for (size_t r = 0; r < rows->count; r++) {
        /* A dot is below 2^43 and a plane's weight at most 2^25, so only a lowest plane's product
         * is sure to fit 64 bits. */
        bool small = rows->weights[r] <= 2;
        for (size_t j = 0; j < digits->count; j++) {
            int64_t dot = digits->dots[r * digits->count + j];
            products[rows->owners[r]][digits->owners[j]] +=
                small ? (wide)(dot * rows->weights[r]) * digits->weights[j]
                      : (wide)dot * rows->weights[r] * digits->weights[j];
        }
    }
}

/* With x = o + s and R = O + d, for constants o and O: x . R = s . d + o * sum(d) + O * sum(x). */
static void multiply(const struct associative_memory *memory, const struct rows *rows,
                     const struct class_vector *const *vectors, size_t count,
                     wide products[][GROUP]) {
    size_t dim = padded_dim(memory->arch.dim);
    const int16_t *words[GROUP];
    struct digits digits;
    digits.count = 0;
    for (size_t j = 0; j < count; j++) {
        wide digit_total = vectors[j]->total - (wide)vectors[j]->offset * memory->arch.dim;
        for (size_t i = 0; i < rows->sample_count; i++)
            products[i][j] = rows->samples[i]->offset * digit_total +
                             (wide)vectors[j]->offset * rows->samples[i]->sum;
        if (vectors[j]->words) {
            words[digits.count] = vectors[j]->words;
            digits.weights[digits.count] = 1;
            digits.owners[digits.count++] = j;
        }
    }
    if (digits.count) {
        memory->kernels->dot_i16_many(digits.dots, rows->planes, rows->count, words, digits.count,
                                      dim);
        add_dots(products, rows, &digits);
    }
    for (size_t digit = 0;; digit++) {
        const int8_t *bytes[GROUP];
        digits.count = 0;
        for (size_t j = 0; j < count; j++) {
            if (digit < vectors[j]->byte_count) {
                bytes[digits.count] = vectors[j]->bytes[digit];
                digits.weights[digits.count] = vectors[j]->byte_weight << 8 * digit;
                digits.owners[digits.count++] = j;
            }
        }
        if (!digits.count)
            return;
        memory->kernels->dot_i8_many(digits.dots, rows->planes, rows->count, bytes, digits.count,
                                     dim);
        add_dots(products, rows, &digits);
    }
}

static void rank_by_cosine(const struct associative_memory *memory, const struct rows *rows,
                           const struct class_vector *const *vectors, size_t count, double *ranks) {
    wide products[SCORING_BLOCK][GROUP];
    multiply(memory, rows, vectors, count, products);
    for (size_t j = 0; j < count; j++) {
        double *column = ranks + (vectors[j] - memory->classes);
        for (size_t i = 0; i < rows->sample_count; i++)
            column[i * memory->class_count] =
                quotient(wide_to_double(products[i][j]), vectors[j]->norm);
    }
}

static void rank_by_hamming(const struct associative_memory *memory, const struct rows *rows,
                            const struct class_vector *const *vectors, size_t count,
                            double *ranks) {
    const uint64_t *samples[SCORING_BLOCK], *classes[GROUP];
    int64_t distances[SCORING_BLOCK * GROUP];
    for (size_t i = 0; i < rows->sample_count; i++)
        samples[i] = (const uint64_t *)rows->samples[i]->row;
    for (size_t j = 0; j < count; j++)
        classes[j] = vectors[j]->bits;
    memory->kernels->hamming_many(distances, samples, rows->sample_count, classes, count,
                                  plane_size(memory->arch.dim));
    for (size_t j = 0; j < count; j++) {
        double *column = ranks + (vectors[j] - memory->classes);
        for (size_t i = 0; i < rows->sample_count; i++)
            column[i * memory->class_count] = (double)(memory->arch.dim - distances[i * count + j]);
    }
}

void rank_classes(const struct associative_memory *memory, const struct encoded *const *samples,
                  size_t sample_count, const uint32_t *classes, size_t count, double *ranks) {
    struct rows rows;
    list_rows(&rows, samples, sample_count, memory->arch.dim);
    for (size_t start = 0; start < count; start += GROUP) {
        const struct class_vector *vectors[GROUP];
        size_t size = min_size(GROUP, count - start);
        for (size_t j = 0; j < size; j++)
            vectors[j] = &memory->classes[classes ? classes[start + j] : start + j];
        if (arch_uses_hamming(&memory->arch))
            rank_by_hamming(memory, &rows, vectors, size, ranks);
        else
            rank_by_cosine(memory, &rows, vectors, size, ranks);
    }
}

wide exact_product(const struct associative_memory *memory, const struct encoded *x, size_t c) {
    struct rows rows;
    const struct class_vector *vector = &memory->classes[c];
    wide product[1][GROUP];
    product[0][0] = 0;
    list_rows(&rows, &x, 1, memory->arch.dim);
    multiply(memory, &rows, &vector, 1, product);
    return product[0][0];
}

uint32_t best_class(const double *ranks, const uint32_t *classes, size_t count, uint32_t except) {
    uint32_t best = except;
    double highest = -INFINITY;
    for (uint32_t j = 0; j < count; j++) {
        uint32_t c = classes ? classes[j] : j;
        bool better = (c != except) & (ranks[c] > highest);
        best = better ? c : best;
        highest = better ? ranks[c] : highest;
    }
    return best;
}

double similarity_divisor(const struct arch *arch, const struct encoded *x) {
    return arch_uses_hamming(arch) ? arch->dim : sqrt(wide_to_double(x->square));
}
