#include "hdc/predictor.h"

#include "hdc/encoder.h"
#include "hdc/sieve.h"
#include "hdc/similarity.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A thread's own. It is set up on first use, so that idle threads cost nothing. */
struct worker {
    bool ready;
    struct encoder encoder;
    struct encoded vectors[ENCODER_BATCH];
    struct buffer rows, ranks, candidates;
};

struct predictor {
    struct compute compute;
    struct item_memory items;
    struct associative_memory memory;
    struct sieve sieve;
    size_t samples_seen;
    struct worker *workers;
};

/* Making the sieve takes as long as it saves on this many samples. */
enum { SAMPLES_TO_REPAY_SIEVE = 256 };

struct predictor *predictor_create(const struct model *model, const struct compute *compute,
                                   struct error *error) {
    struct predictor *predictor = allocate(1, sizeof *predictor, error);
    if (!predictor)
        return NULL;
    predictor->compute = *compute;
    predictor->workers = allocate((size_t)compute->threads, sizeof *predictor->workers, error);
    if (!predictor->workers ||
        !item_memory_reset(&predictor->items, &model->arch, model->seed, model->vocabulary,
                           model->vocabulary_size, compute, error) ||
        !associative_memory_reset(&predictor->memory, &model->arch, model->class_count,
                                  compute->kernels, error)) {
        predictor_free(predictor);
        return NULL;
    }
    /* Storing R in its own type, at a midpoint of zero, gives R again. */
    for (size_t c = 0, dim = model->arch.dim; c < model->class_count; c++) {
        memcpy(predictor->memory.classes[c].sums, model->resultants + c * dim,
               dim * sizeof *model->resultants);
        associative_memory_derive(&predictor->memory, c);
    }
    return predictor;
}

void predictor_free(struct predictor *predictor) {
    if (!predictor)
        return;
    for (int thread = 0; predictor->workers && thread < predictor->compute.threads; thread++) {
        struct worker *worker = &predictor->workers[thread];
        for (size_t i = 0; i < ENCODER_BATCH; i++)
            free(worker->vectors[i].upper);
        encoder_free(&worker->encoder);
        buffer_free(&worker->rows);
        buffer_free(&worker->ranks);
        buffer_free(&worker->candidates);
    }
    sieve_free(&predictor->sieve);
    item_memory_free(&predictor->items);
    associative_memory_free(&predictor->memory);
    free(predictor->workers);
    free(predictor);
}

static bool set_up(const struct predictor *predictor, struct worker *worker, struct error *error) {
    const struct arch *arch = &predictor->memory.arch;
    size_t batch = encoder_batch_size(arch), classes = predictor->memory.class_count;
    worker->ready =
        encoder_reset(&worker->encoder, &predictor->items, error) &&
        buffer_reserve(&worker->rows, batch, row_size(arch), error) &&
        buffer_reserve(&worker->ranks, ENCODER_BATCH * classes, sizeof(double), error) &&
        buffer_reserve(&worker->candidates, classes, sizeof(uint32_t), error);
    for (size_t i = 0; worker->ready && i < batch; i++)
        worker->vectors[i].row = (int8_t *)worker->rows.data + i * row_size(arch);
    return worker->ready;
}

/* Where a call's results go: one of the two is set. */
struct request {
    const struct corpus *samples;
    struct predictions *predictions;
    int32_t *vectors;
};

static bool wants_classes_only(const struct request *request) {
    const struct predictions *out = request->predictions;
    return out && out->classes && !out->similarities && !out->scores;
}

static void predict_block(const struct associative_memory *memory,
                          const struct encoded *const *vectors, size_t count, double *block_ranks,
                          const struct predictions *out, size_t first) {
    size_t classes = memory->class_count;
    rank_classes(memory, vectors, count, NULL, classes, block_ranks);
    for (size_t i = 0; i < count; i++) {
        const double *ranks = block_ranks + i * classes;
        double divisor = similarity_divisor(&memory->arch, vectors[i]);
        if (out->classes)
            out->classes[first + i] = best_class(ranks, NULL, classes, NO_CLASS);
        if (out->scores && classes == 2)
            out->scores[first + i] = two_class_score(ranks, divisor);
        for (size_t c = 0; out->similarities && c < classes; c++)
            out->similarities[(first + i) * classes + c] = quotient(ranks[c], divisor);
    }
}

static void write_vector(const struct arch *arch, const struct encoded *x, int32_t *restrict out) {
    size_t dim = arch->dim;
    if (arch_uses_hamming(arch)) {
        const uint64_t *bits = (const uint64_t *)x->row;
        for (size_t d = 0; d < dim; d++)
            out[d] = (int32_t)x->offset + x->scale * (int32_t)(bits[d / 64] >> d % 64 & 1);
        return;
    }
    /* The terms can pass 32 bits where their sum does not, so they wrap. */
    for (size_t plane = 0; plane < x->planes; plane++) {
        const int8_t *bytes = encoded_plane(x, plane, dim);
        uint32_t weight = (uint32_t)plane_weight(x, plane), offset = (uint32_t)x->offset;
        for (size_t d = 0; d < dim; d++)
            out[d] = (int32_t)((plane ? (uint32_t)out[d] : offset) + weight * (uint32_t)bytes[d]);
    }
}

static bool serve_batch(struct predictor *predictor, const struct request *request, size_t first,
                        size_t count, struct error *error) {
    const struct arch *arch = &predictor->memory.arch;
    struct worker *worker = &predictor->workers[omp_get_thread_num()];
    uint32_t samples[ENCODER_BATCH];
    struct encoded *vectors[ENCODER_BATCH];
    for (size_t i = 0; i < count; i++) {
        samples[i] = (uint32_t)(first + i);
        vectors[i] = &worker->vectors[i];
    }
    if ((!worker->ready && !set_up(predictor, worker, error)) ||
        !encoder_run(&worker->encoder, request->samples, samples, vectors, count, NULL, error))
        return false;
    for (size_t i = 0; request->vectors && i < count; i++)
        write_vector(arch, vectors[i], request->vectors + (first + i) * arch->dim);
    if (wants_classes_only(request) &&
        sieve_predict(&predictor->sieve, (const struct encoded *const *)vectors, count,
                      worker->ranks.data, worker->candidates.data,
                      request->predictions->classes + first))
        return true;
    for (size_t i = 0; request->predictions && i < count; i += SCORING_BLOCK)
        predict_block(&predictor->memory, (const struct encoded *const *)vectors + i,
                      min_size(SCORING_BLOCK, count - i), worker->ranks.data, request->predictions,
                      first + i);
    return true;
}

static bool serve(struct predictor *predictor, const struct request *request, struct error *error) {
    const struct corpus *samples = request->samples;
    const struct arch *arch = &predictor->memory.arch;
    if (!item_memory_prepare(&predictor->items, samples, error))
        return false;
    predictor->samples_seen += wants_classes_only(request) ? samples->count : 0;
    if (predictor->samples_seen >= SAMPLES_TO_REPAY_SIEVE && !predictor->sieve.memory &&
        !sieve_make(&predictor->sieve, &predictor->memory, error))
        return false;
    int threads = encoder_threads(&predictor->compute, arch, samples);
    size_t batch = min_size(encoder_batch_size(arch), samples->count / (size_t)threads + 1);
    size_t unknown = 0;
    bool ok = true;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : unknown)
    for (size_t first = 0; first < samples->count; first += batch) {
        size_t count = min_size(batch, samples->count - first), start = samples->starts[first];
        unknown += item_memory_count_unknown(&predictor->items, samples->tokens + start,
                                             samples->starts[first + count] - start);
        struct error own;
        if (!serve_batch(predictor, request, first, count, &own)) {
#pragma omp critical(prediction_error)
            ok = FAIL(error, "%s", own.message);
        }
    }
    if (request->predictions)
        request->predictions->unknown_tokens = unknown;
    return ok;
}

bool predictor_run(struct predictor *predictor, const struct corpus *samples,
                   struct predictions *predictions, struct error *error) {
    return serve(predictor, &(struct request){samples, predictions, NULL}, error);
}

bool predictor_encode(struct predictor *predictor, const struct corpus *samples, int32_t *vectors,
                      struct error *error) {
    return serve(predictor, &(struct request){samples, NULL, vectors}, error);
}
