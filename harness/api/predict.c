/* Prediction and encoding for the public API: texts are shared out among a predictor's lanes. */
#include "api/handles.h"
#include "data/tokens.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A lane takes enough samples to make the hand-over cheap, and few enough to keep all lanes busy.
 * A helper is worth waking for MIN_SHARE samples. */
enum { MIN_SHARE = 8, MAX_SHARE = 512, SHARE_ELEMENTS = 1 << 22, SHARE_SIMILARITIES = 1 << 18 };

/* Each lane has its own tables. A model too large for that gets one lane with all the threads. */
static void plan_lanes(hdlab_predictor *predictor) {
    const struct model *model = predictor->model;
    struct compute *compute = &predictor->compute;
    size_t item_bytes = model->vocabulary_size * model->arch.gram / 8;
    size_t table_bytes = (model->class_count * sizeof(int64_t) + item_bytes) * model->arch.dim;
    size_t share =
        min_size(SHARE_ELEMENTS / model->arch.dim, SHARE_SIMILARITIES / model->class_count);
    predictor->lane_count =
        table_bytes <= compute->memory / (size_t)compute->threads ? compute->threads : 1;
    compute->threads /= predictor->lane_count;
    compute->memory /= (size_t)predictor->lane_count;
    predictor->share = min_size(max_size(share, MIN_SHARE) * (size_t)compute->threads, MAX_SHARE);
}

static bool lane_prepare(const hdlab_predictor *owner, struct lane *lane, struct error *error) {
    if (!lane->predictor)
        lane->predictor = predictor_create(owner->model, &owner->compute, error);
    return lane->predictor != NULL;
}

static bool start_lanes(hdlab_predictor *predictor, struct error *error) {
    plan_lanes(predictor);
    predictor->lanes = buffer_reserve(&predictor->lane_memory, (size_t)predictor->lane_count,
                                      sizeof(struct lane), error);
    if (!predictor->lanes)
        return false;
    for (int i = 0; i < predictor->lane_count; i++)
        predictor->lanes[i] = (struct lane){.samples.mode = predictor->model->mode};
    return true;
}

hdlab_predictor *hdlab_predictor_create(const hdlab_model *model, const hdlab_resources *resources,
                                        hdlab_error *error) {
    struct error cause;
    hdlab_predictor *predictor = allocate(1, sizeof *predictor, &cause);
    if (predictor) {
        predictor->model = &model->model;
        if (api_compute(resources, &predictor->compute, &cause) && start_lanes(predictor, &cause))
            return predictor;
    }
    free(predictor);
    api_report(error, &cause);
    return NULL;
}

void hdlab_predictor_free(hdlab_predictor *predictor) {
    if (!predictor)
        return;
    for (int i = 0; i < predictor->lane_count; i++) {
        if (predictor->lanes[i].predictor)
            predictor_free(predictor->lanes[i].predictor);
        corpus_free(&predictor->lanes[i].samples);
    }
    buffer_free(&predictor->lane_memory);
    free(predictor);
}

bool lane_predict(const hdlab_predictor *owner, struct lane *lane, struct predictions *predictions,
                  struct error *error) {
    if (lane->samples.count == 0)
        return true;
    if (!lane_prepare(owner, lane, error) ||
        !predictor_run(lane->predictor, &lane->samples, predictions, error))
        return false;
    lane->tokens.all += corpus_token_count(&lane->samples);
    lane->tokens.unknown += predictions->unknown_tokens;
    return true;
}

hdlab_token_counts hdlab_predictor_tokens(const hdlab_predictor *predictor) {
    hdlab_token_counts total = {0};
    for (int i = 0; i < predictor->lane_count; i++) {
        total.all += predictor->lanes[i].tokens.all;
        total.unknown += predictor->lanes[i].tokens.unknown;
    }
    return total;
}

/* One call's arguments. It asks for `vectors`, or else for predictions. */
struct request {
    const hdlab_predictor *predictor;
    const char *const *texts;
    const size_t *lengths;
    size_t count;
    uint32_t *classes;
    double *similarities;
    int32_t *vectors;
};

/* The texts that a lane takes at a time. */
struct share {
    size_t first, count;
    bool blank[MAX_SHARE];
};

static bool tokenise(const struct request *request, struct share *share, struct corpus *samples,
                     struct error *error) {
    corpus_clear(samples);
    for (size_t i = 0; i < share->count; i++) {
        size_t index = share->first + i, before = samples->count;
        const char *text = request->texts[index];
        size_t size = request->lengths ? request->lengths[index] : strlen(text);
        if (!corpus_append_text(samples, text, size, 0, error))
            return FAIL_WITHIN(error, "text %zu", index);
        share->blank[i] = samples->count == before;
    }
    return true;
}

/* Blank texts make no sample, so the `filled` rows of results are packed at the front. This moves
 * each to its text's place, and sets the bytes of the other rows to `filler`. */
static void spread(void *rows, size_t row_size, const struct share *share, size_t filled,
                   int filler) {
    char *bytes = rows;
    for (size_t i = share->count; rows && i > filled; i--) {
        if (share->blank[i - 1])
            memset(bytes + (i - 1) * row_size, filler, row_size);
        else
            memcpy(bytes + (i - 1) * row_size, bytes + --filled * row_size, row_size);
    }
}

static bool encode_share(const struct request *request, const struct share *share,
                         struct lane *lane, struct error *error) {
    size_t dim = request->predictor->model->arch.dim, filled = lane->samples.count;
    int32_t *vectors = request->vectors + share->first * dim;
    if (filled > 0 && (!lane_prepare(request->predictor, lane, error) ||
                       !predictor_encode(lane->predictor, &lane->samples, vectors, error)))
        return false;
    spread(vectors, dim * sizeof *vectors, share, filled, 0);
    return true;
}

static bool predict_share(const struct request *request, const struct share *share,
                          struct lane *lane, struct error *error) {
    size_t class_count = request->predictor->model->class_count, filled = lane->samples.count;
    struct predictions out = {0};
    if (request->classes)
        out.classes = request->classes + share->first;
    if (request->similarities)
        out.similarities = request->similarities + share->first * class_count;
    if (!lane_predict(request->predictor, lane, &out, error))
        return false;
    spread(out.classes, sizeof(uint32_t), share, filled, 0xFF); /* HDLAB_NO_CLASS */
    spread(out.similarities, class_count * sizeof(double), share, filled, 0);
    return true;
}

static bool serve_share(const struct request *request, size_t first, size_t size, struct lane *lane,
                        struct error *error) {
    struct share share;
    share.first = first;
    share.count = min_size(size, request->count - first);
    return tokenise(request, &share, &lane->samples, error) &&
           (request->vectors ? encode_share : predict_share)(request, &share, lane, error);
}

/* Reports the earliest failure, so that the message does not depend on the threads' timing. */
static bool serve_in_parallel(const struct request *request, int lanes, struct error *error) {
    const hdlab_predictor *predictor = request->predictor;
    size_t size = min_size(predictor->share, (request->count - 1) / (size_t)lanes + 1);
    _Atomic size_t failed_at = SIZE_MAX;
#pragma omp parallel for schedule(dynamic) num_threads(lanes)
    for (size_t first = 0; first < request->count; first += size) {
        struct error cause;
        struct lane *lane = &predictor->lanes[omp_get_thread_num()];
        if (first > failed_at || serve_share(request, first, size, lane, &cause))
            continue;
#pragma omp critical(earliest_failure)
        if (first < failed_at) {
            failed_at = first;
            *error = cause;
        }
    }
    return failed_at == SIZE_MAX;
}

static bool serve(const struct request *request, hdlab_error *error) {
    const hdlab_predictor *predictor = request->predictor;
    int lanes = (int)min_size((size_t)predictor->lane_count, request->count / MIN_SHARE);
    struct error cause;
    bool ok = true;
    if (lanes > 1) {
        ok = serve_in_parallel(request, lanes, &cause);
    } else {
        for (size_t first = 0; ok && first < request->count; first += predictor->share)
            ok = serve_share(request, first, predictor->share, predictor->lanes, &cause);
    }
    if (!ok)
        api_report(error, &cause);
    return ok;
}

bool hdlab_predict(hdlab_predictor *predictor, const char *const *texts, const size_t *lengths,
                   size_t count, uint32_t *classes, double *similarities, hdlab_error *error) {
    return serve(&(struct request){predictor, texts, lengths, count, classes, similarities, NULL},
                 error);
}

bool hdlab_encode(hdlab_predictor *predictor, const char *const *texts, const size_t *lengths,
                  size_t count, int32_t *vectors, hdlab_error *error) {
    return serve(&(struct request){predictor, texts, lengths, count, NULL, NULL, vectors}, error);
}
