#include "bench/encoding.h"

#include "base/random.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

struct encoding_thread {
    struct encoder encoder;
    struct encoded vectors[ENCODER_BATCH];
    struct buffer rows;
};

bool encoding_start(struct encoding *encoding, const struct arch *arch, const struct corpus *train,
                    const struct compute *compute, struct error *error) {
    if (!encoding->threads)
        encoding->threads = allocate((size_t)compute->threads, sizeof *encoding->threads, error);
    if (!encoding->threads)
        return false;
    encoding->thread_count = compute->threads;
    size_t size, batch = encoder_batch_size(arch);
    free(encoding->vocabulary);
    encoding->vocabulary = vocabulary_of(train, &size, error);
    if (!encoding->vocabulary ||
        !item_memory_reset(&encoding->items, arch, TRIAL_SEED, encoding->vocabulary, size, compute,
                           error) ||
        !item_memory_prepare(&encoding->items, train, error))
        return false;
    for (int t = 0; t < compute->threads; t++) {
        struct encoding_thread *thread = &encoding->threads[t];
        int8_t *rows = buffer_reserve(&thread->rows, batch, row_size(arch), error);
        if (!rows || !encoder_reset(&thread->encoder, &encoding->items, error))
            return false;
        for (size_t i = 0; i < batch; i++)
            thread->vectors[i].row = rows + i * row_size(arch);
    }
    return true;
}

void encoding_free(struct encoding *encoding) {
    for (int t = 0; t < encoding->thread_count; t++) {
        for (size_t i = 0; i < ENCODER_BATCH; i++)
            free(encoding->threads[t].vectors[i].upper);
        encoder_free(&encoding->threads[t].encoder);
        buffer_free(&encoding->threads[t].rows);
    }
    item_memory_free(&encoding->items);
    buffer_free(&encoding->rows);
    buffer_free(&encoding->vectors);
    free(encoding->vocabulary);
    free(encoding->threads);
}

static uint64_t checksum_of(const struct arch *arch, const struct encoded *x, uint64_t sample) {
    uint64_t checksum = random_mix(sample + (uint64_t)x->offset);
    for (size_t d = 0; d < (arch_uses_hamming(arch) ? arch->dim / 8 : arch->dim); d++)
        checksum = checksum * 0x100000001B3 + (uint8_t)x->row[d];
    return checksum;
}

bool encoding_run(struct encoding *encoding, const struct corpus *samples, uint64_t *checksum,
                  struct error *error) {
    const struct arch *arch = &encoding->items.arch;
    size_t batch = encoder_batch_size(arch);
    uint64_t total = 0;
    bool ok = true;
#pragma omp parallel for num_threads(encoding->thread_count) schedule(dynamic) reduction(+ : total)
    for (size_t first = 0; first < samples->count; first += batch) {
        struct encoding_thread *thread = &encoding->threads[omp_get_thread_num()];
        size_t count = min_size(batch, samples->count - first);
        uint32_t listed[ENCODER_BATCH];
        struct encoded *vectors[ENCODER_BATCH];
        for (size_t i = 0; i < count; i++) {
            listed[i] = (uint32_t)(first + i);
            vectors[i] = &thread->vectors[i];
        }
        struct error own;
        if (!encoder_run(&thread->encoder, samples, listed, vectors, count, NULL, &own)) {
#pragma omp critical(encoding_error)
            ok = FAIL(error, "%s", own.message);
        }
        for (size_t i = 0; checksum && i < count; i++)
            total += checksum_of(arch, vectors[i], first + i);
    }
    if (checksum)
        *checksum = total;
    return ok;
}

/* The sums of a trial's classes fit 16 bits, which is the plain loop's best case. */
struct plain_classes {
    const struct kernels *kernels;
    size_t count, dim;
    struct buffer memory;
    int16_t **sums; /* each class's; then zeros, and room for a copy */
    struct moments *moments;
    int64_t *products;
};

static void add_sample(struct plain_classes *classes, uint32_t label, const struct encoded *x,
                       int sign) {
    classes->kernels->update_i16(classes->sums[label], x->row, classes->dim,
                                 (int16_t)(sign * x->scale), (int16_t)(sign * x->offset));
}

static void measure_class(struct plain_classes *classes, uint32_t label) {
    int16_t **sums = classes->sums;
    classes->moments[label] = classes->kernels->clamp_i16(sums[classes->count + 1], sums[label],
                                                          sums[classes->count], classes->dim);
}

static uint32_t nearest_class(struct plain_classes *classes, const struct encoded *x) {
    const int8_t *row = x->row;
    classes->kernels->dot_i16_many(classes->products, &row, 1,
                                   (const int16_t *const *)classes->sums, classes->count,
                                   classes->dim);
    uint32_t nearest = 0;
    double best = -INFINITY;
    for (uint32_t c = 0; c < classes->count; c++) {
        struct moments moments = classes->moments[c];
        int64_t product = x->scale * classes->products[c] + x->offset * moments.sum;
        double rank = moments.square ? (double)product / sqrt((double)moments.square) : 0;
        if (rank > best) {
            best = rank;
            nearest = c;
        }
    }
    return nearest;
}

static size_t plain_pass(struct plain_classes *classes, const struct corpus *train,
                         const struct encoded *vectors, const uint32_t *order) {
    size_t updates = 0;
    for (size_t i = 0; i < train->count; i++) {
        const struct encoded *x = &vectors[order[i]];
        uint32_t truth = train->labels[order[i]], predicted = nearest_class(classes, x);
        if (predicted == truth)
            continue;
        add_sample(classes, truth, x, 1);
        add_sample(classes, predicted, x, -1);
        measure_class(classes, truth);
        measure_class(classes, predicted);
        updates++;
    }
    return updates;
}

static const struct encoded *encode_singly(struct encoding *encoding, const struct split *data,
                                           struct error *error) {
    size_t count = data->train.count + data->valid.count, size = row_size(&encoding->items.arch);
    struct encoded *vectors = buffer_reserve(&encoding->vectors, count, sizeof *vectors, error);
    int8_t *rows = buffer_reserve(&encoding->rows, count, size, error);
    if (!vectors || !rows || !item_memory_prepare(&encoding->items, &data->valid, error))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        bool training = i < data->train.count;
        uint32_t sample = (uint32_t)(training ? i : i - data->train.count);
        struct encoded *x = &vectors[i];
        *x = (struct encoded){.row = rows + i * size};
        if (!encoder_run(&encoding->threads->encoder, training ? &data->train : &data->valid,
                         &sample, &x, 1, NULL, error))
            return NULL;
    }
    return vectors;
}

static void plain_train(struct plain_classes *classes, const struct corpus *train,
                        const struct encoded *vectors, uint32_t *order, size_t *updates) {
    for (uint32_t i = 0; i < train->count; i++) {
        add_sample(classes, train->labels[i], &vectors[i], 1);
        order[i] = i;
    }
    for (uint32_t c = 0; c < classes->count; c++)
        measure_class(classes, c);
    struct random random = random_stream(TRIAL_SEED, STREAM_TRAINING_ORDER);
    random_shuffle(&random, order, train->count);
    for (size_t epoch = 0; epoch < TRIAL_EPOCHS && (epoch == 0 || updates[epoch - 1]); epoch++)
        updates[epoch] = plain_pass(classes, train, vectors, order);
}

bool plain_trial(struct encoding *encoding, const struct split *data, size_t updates[TRIAL_EPOCHS],
                 uint32_t *classes, struct error *error) {
    size_t count = data->train.class_count, dim = encoding->items.arch.dim, row = padded_dim(dim);
    struct plain_classes plain = {encoding->items.compute.kernels,
                                  count,
                                  dim,
                                  .sums = allocate(count + 2, sizeof *plain.sums, error),
                                  .moments = allocate(count, sizeof *plain.moments, error),
                                  .products = allocate(count, sizeof *plain.products, error)};
    int16_t *sums = buffer_reserve(&plain.memory, (count + 2) * row, sizeof *sums, error);
    uint32_t *order = allocate(data->train.count, sizeof *order, error);
    const struct encoded *vectors = encode_singly(encoding, data, error);
    bool ok = plain.sums && plain.moments && plain.products && sums && order && vectors;
    if (ok) {
        memset(sums, 0, (count + 2) * row * sizeof *sums);
        for (size_t c = 0; c < count + 2; c++)
            plain.sums[c] = sums + c * row;
        plain_train(&plain, &data->train, vectors, order, updates);
        for (size_t i = 0; i < data->valid.count; i++)
            classes[i] = nearest_class(&plain, &vectors[data->train.count + i]);
    }
    buffer_free(&plain.memory);
    free(plain.sums);
    free(plain.moments);
    free(plain.products);
    free(order);
    return ok;
}
