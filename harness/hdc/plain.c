#include "hdc/plain.h"

#include "base/random.h"
#include "hdc/encoded.h"
#include "hdc/item_memory.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A data type is a threshold. */
static int64_t store(int64_t sum, int64_t twice_midpoint, uint32_t type) {
    if (type_is_one_bit(type))
        return 2 * sum > twice_midpoint ? 1 : type == TYPE_BINARY ? 0 : -1;
    int64_t limit = type_limit(type);
    return sum > limit ? limit : sum < -limit ? -limit : sum;
}

static bool bind(const struct arch *arch, bool a, bool b) {
    if (arch->op == BIND_MULT)
        return arch->base == TYPE_BINARY ? a && b : a == b;
    return arch->op == BIND_XOR ? a != b : arch->op == BIND_AND ? a && b : a || b;
}

static const int8_t *item(const struct plain *plain, uint32_t token) {
    size_t index = 0;
    while (index < plain->vocabulary_size && plain->vocabulary[index] != token)
        index++;
    return plain->items + index * plain->training.arch.dim;
}

/* Adds one to each element that is set in the gram of these n tokens. */
static void count_gram(const struct plain *plain, const uint32_t *tokens, size_t n,
                       int64_t *counts) {
    const struct arch *arch = &plain->training.arch;
    assert(arch->dim > 0);
    const int8_t *items[MAX_GRAM];
    size_t rotations[MAX_GRAM];
    for (size_t i = 0; i < n; i++) {
        items[i] = item(plain, tokens[i]);
        rotations[i] = (n - 1 - i) * arch->shift % arch->dim;
    }
    for (size_t d = 0; d < arch->dim; d++) {
        bool bit = false;
        for (size_t i = 0; i < n; i++) {
            bool rotated = items[i][d - rotations[i] + (d < rotations[i] ? arch->dim : 0)];
            bit = i == 0 ? rotated : bind(arch, bit, rotated);
        }
        counts[d] += bit;
    }
}

static void encode(const struct plain *plain, const uint32_t *tokens, size_t length,
                   struct plain_vector *x) {
    const struct arch *arch = &plain->training.arch;
    int64_t grams = 0;
    for (size_t d = 0; d < arch->dim; d++)
        x->elements[d] = 0;
    for (size_t shorter = 0; shorter < arch_lengths(arch); shorter++) {
        size_t n = min_size(arch->gram - shorter, length);
        for (size_t start = 0; start + n <= length; start++, grams++)
            count_gram(plain, tokens + start, n, x->elements);
    }
    int64_t twice_midpoint = arch->base == TYPE_BINARY ? grams : 0;
    for (size_t d = 0; d < arch->dim; d++) {
        int64_t sum = arch->base == TYPE_BINARY ? x->elements[d] : 2 * x->elements[d] - grams;
        x->elements[d] = store(sum, twice_midpoint, arch->encoded);
    }
    x->twice_midpoint = arch->encoded == TYPE_BINARY    ? 1
                        : arch->encoded == TYPE_BIPOLAR ? 0
                                                        : twice_midpoint;
}

static void add(struct plain_vector *sum, const struct plain_vector *x, int sign, size_t dim) {
    for (size_t d = 0; d < dim; d++)
        sum->elements[d] += sign * x->elements[d];
    sum->twice_midpoint += sign * x->twice_midpoint;
}

static double dot(const int64_t *a, const int64_t *b, size_t dim) {
    wide sum = 0;
    for (size_t d = 0; d < dim; d++)
        sum += (wide)a[d] * b[d];
    return (double)sum;
}

static double divide(double dividend, double divisor) {
    return divisor == 0 ? 0 : dividend / divisor;
}

/* Ranks every class, whose resultants come from the mean of `count` added-up sums. Returns the
 * similarity's divisor. */
static double rank(struct plain *plain, const struct plain_vector *sums, int64_t count,
                   const int64_t *x) {
    const struct arch *arch = &plain->training.arch;
    for (size_t c = 0; c < plain->training.train->class_count; c++) {
        int64_t *r = plain->resultants[c].elements, agreeing = 0;
        for (size_t d = 0; d < arch->dim; d++) {
            int64_t sum = sums[c].elements[d];
            if (count > 1 && !type_is_one_bit(arch->resultant))
                sum /= count;
            r[d] = store(sum, sums[c].twice_midpoint, arch->resultant);
            agreeing += (x[d] == 1) == (r[d] == 1);
        }
        plain->ranks[c] = arch_uses_hamming(arch)
                              ? (double)agreeing
                              : divide(dot(x, r, arch->dim), sqrt(dot(r, r, arch->dim)));
    }
    return arch_uses_hamming(arch) ? arch->dim : sqrt(dot(x, x, arch->dim));
}

/* The first class of highest rank, other than `except`. */
static uint32_t best(const struct plain *plain, uint32_t except) {
    uint32_t found = except == 0;
    for (uint32_t c = 0; c < plain->training.train->class_count; c++) {
        if (c != except && plain->ranks[c] > plain->ranks[found])
            found = c;
    }
    return found;
}

static void add_epoch_to_totals(struct plain *plain) {
    for (size_t c = 0; c < plain->training.train->class_count; c++)
        add(&plain->totals[c], &plain->sums[c], 1, plain->training.arch.dim);
    plain->summed_epochs++;
}

size_t plain_epoch(struct plain *plain) {
    const struct arch *arch = &plain->training.arch;
    size_t updates = 0;
    for (size_t visit = 0; visit < plain->visits; visit++) {
        const struct plain_vector *x = &plain->samples[plain->order[visit]];
        uint32_t label = plain->training.train->labels[plain->order[visit]];
        double divisor = rank(plain, plain->sums, 1, x->elements);
        uint32_t rival = best(plain, label);
        if (best(plain, UINT32_MAX) != label ||
            plain->ranks[label] - plain->ranks[rival] < arch_margin(arch) * divisor) {
            add(&plain->sums[label], x, 1, arch->dim);
            add(&plain->sums[rival], x, -1, arch->dim);
            updates++;
        }
    }
    if (updates)
        add_epoch_to_totals(plain);
    return updates;
}

uint32_t plain_predict(struct plain *plain, const uint32_t *tokens, size_t length,
                       double *similarities) {
    encode(plain, tokens, length, &plain->query);
    double divisor = plain->training.arch.average
                         ? rank(plain, plain->totals, plain->summed_epochs, plain->query.elements)
                         : rank(plain, plain->sums, 1, plain->query.elements);
    for (size_t c = 0; c < plain->training.train->class_count; c++)
        similarities[c] = divide(plain->ranks[c], divisor);
    return best(plain, UINT32_MAX);
}

/* Lists each sample once or, to balance the classes, as often as its class fits in the largest. */
static bool list_visits(struct plain *plain, struct error *error) {
    const struct corpus *train = plain->training.train;
    size_t *sizes = allocate(train->class_count, sizeof *sizes, error), largest = 0;
    if (!sizes)
        return false;
    for (size_t i = 0; i < train->count; i++)
        largest = max_size(largest, ++sizes[train->labels[i]]);
    plain->order = allocate(largest * train->class_count, sizeof *plain->order, error);
    for (uint32_t i = 0; plain->order && i < train->count; i++) {
        size_t copies = plain->training.arch.balance ? largest / sizes[train->labels[i]] : 1;
        for (size_t copy = 0; copy < copies; copy++)
            plain->order[plain->visits++] = i;
    }
    free(sizes);
    return plain->order != NULL;
}

/* Every vector lives in one block, which starts with the query's. */
static bool allocate_vectors(struct plain *plain, struct error *error) {
    const struct corpus *train = plain->training.train;
    size_t dim = plain->training.arch.dim, count = train->count + 3 * train->class_count;
    plain->samples = allocate(count, sizeof *plain->samples, error);
    plain->query.elements = allocate((count + 1) * dim, sizeof(int64_t), error);
    plain->ranks = allocate(train->class_count, sizeof *plain->ranks, error);
    plain->items = allocate(plain->vocabulary_size + 1, dim, error);
    if (!plain->samples || !plain->query.elements || !plain->ranks || !plain->items)
        return false;
    for (size_t i = 0; i < count; i++)
        plain->samples[i].elements = plain->query.elements + (i + 1) * dim;
    plain->sums = plain->samples + train->count;
    plain->totals = plain->sums + train->class_count;
    plain->resultants = plain->totals + train->class_count;
    return true;
}

bool plain_start(struct plain *plain, const struct training *training, struct error *error) {
    const struct corpus *train = training->train;
    size_t dim = training->arch.dim;
    *plain = (struct plain){.training = *training};
    plain->vocabulary = vocabulary_of(train, &plain->vocabulary_size, error);
    if (!plain->vocabulary || !allocate_vectors(plain, error) || !list_visits(plain, error))
        return false;

    for (size_t i = 0; i <= plain->vocabulary_size; i++)
        base_vector(plain->items + i * dim, &training->arch, training->seed,
                    i < plain->vocabulary_size ? plain->vocabulary[i] : STREAM_UNKNOWN_TOKEN);
    for (size_t i = 0; i < train->count; i++)
        encode(plain, train->tokens + train->starts[i], corpus_length(train, i),
               &plain->samples[i]);
    for (size_t visit = 0; visit < plain->visits; visit++) {
        uint32_t i = plain->order[visit];
        add(&plain->sums[train->labels[i]], &plain->samples[i], 1, dim);
    }
    add_epoch_to_totals(plain);
    struct random random = random_stream(training->seed, STREAM_TRAINING_ORDER);
    random_shuffle(&random, plain->order, plain->visits);
    return true;
}

void plain_free(struct plain *plain) {
    free(plain->vocabulary);
    free(plain->items);
    free(plain->samples);
    free(plain->query.elements);
    free(plain->order);
    free(plain->ranks);
}
