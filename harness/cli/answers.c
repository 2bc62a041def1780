/* Each thread takes a batch, predicts it, formats the answers and prints them when its turn comes.
 * Only taking and printing are serial, and they overlap the other threads' work. A thread that
 * waits for input holds up no answer. */
#include "cli/answers.h"

#include "base/decimal.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pipeline {
    hdlab_predictor *predictor;
    bool scores;
    size_t line_room; /* enough for any answer */

    pthread_mutex_t reading;
    struct stream *stream;
    size_t taken;
    bool input_ended;

    pthread_mutex_t printing;
    pthread_cond_t turn_passed;
    size_t printed;
    _Atomic bool stopped; /* by a failure, or by a closed pipe */
    bool failed;
    struct error *error;
};

struct worker {
    struct lane *lane;
    size_t turn, rows;
    bool *blank;
    struct predictions predictions;
    char *text, *text_end;
    bool failed;
    struct error error;
};

static bool worker_allocate(const struct pipeline *pipeline, struct worker *worker) {
    size_t rows = pipeline->predictor->share, classes = pipeline->predictor->model->class_count;
    struct predictions *out = &worker->predictions;
    struct error *error = &worker->error;
    worker->blank = allocate(rows, sizeof(bool), error);
    worker->text = allocate(rows, pipeline->line_room, error);
    out->classes = allocate(rows, sizeof(uint32_t), error);
    if (pipeline->scores)
        out->similarities = allocate(rows * classes, sizeof(double), error);
    return worker->blank && worker->text && out->classes &&
           (out->similarities || !pipeline->scores);
}

static void worker_free(struct worker *worker) {
    free(worker->blank);
    free(worker->text);
    free(worker->predictions.classes);
    free(worker->predictions.similarities);
}

/* The stream reuses its batch, so the worker needs a copy. */
static bool keep_batch(const struct pipeline *pipeline, const struct batch *batch,
                       struct worker *worker) {
    const struct corpus *from = &batch->samples;
    if (!worker->text && !worker_allocate(pipeline, worker))
        return false;
    worker->rows = batch->rows;
    memcpy(worker->blank, batch->blank, batch->rows * sizeof(bool));
    corpus_clear(&worker->lane->samples);
    for (size_t i = 0; i < from->count; i++) {
        if (!corpus_append(&worker->lane->samples, from->tokens + from->starts[i],
                           corpus_length(from, i), 0, &worker->error))
            return false;
    }
    return true;
}

/* Whether the worker now has a turn: with a batch, or with a failure to report in its place. */
static bool take_batch(struct pipeline *pipeline, struct worker *worker) {
    bool has_turn = false;
    pthread_mutex_lock(&pipeline->reading);
    if (!pipeline->input_ended && !pipeline->stopped) {
        const struct batch *batch =
            stream_next(pipeline->stream, pipeline->predictor->share, &worker->error);
        has_turn = !batch || batch->rows > 0;
        worker->failed = has_turn && (!batch || !keep_batch(pipeline, batch, worker));
        worker->turn = pipeline->taken++;
        pipeline->input_ended = !has_turn || worker->failed;
    }
    pthread_mutex_unlock(&pipeline->reading);
    return has_turn;
}

static void format_answers(const struct model *model, struct worker *worker) {
    const uint32_t *classes = worker->predictions.classes;
    const double *similarities = worker->predictions.similarities;
    char *end = worker->text;
    for (size_t row = 0; row < worker->rows; row++) {
        if (!worker->blank[row]) {
            end = stpcpy(end, model->classes[*classes++]);
            for (size_t c = 0; similarities && c < model->class_count; c++) {
                *end++ = '\t';
                end = decimal_write(end, *similarities++);
            }
        }
        *end++ = '\n';
    }
    worker->text_end = end;
}

/* Unbuffered, so that whoever waits for these answers has them now. */
static void print_text(struct pipeline *pipeline, const char *text, const char *end) {
    while (text < end && !pipeline->stopped) {
        ssize_t written = write(STDOUT_FILENO, text, (size_t)(end - text));
        if (written >= 0) {
            text += written;
        } else if (errno != EINTR) {
            pipeline->failed = errno != EPIPE;
            error_set(pipeline->error, "cannot write the output: %s", strerror(errno));
            pipeline->stopped = true;
        }
    }
}

static void print_in_turn(struct pipeline *pipeline, const struct worker *worker) {
    pthread_mutex_lock(&pipeline->printing);
    while (pipeline->printed != worker->turn)
        pthread_cond_wait(&pipeline->turn_passed, &pipeline->printing);
    if (!worker->failed) {
        print_text(pipeline, worker->text, worker->text_end);
    } else if (!pipeline->stopped) {
        *pipeline->error = worker->error;
        pipeline->failed = true;
        pipeline->stopped = true;
    }
    pipeline->printed++;
    pthread_cond_broadcast(&pipeline->turn_passed);
    pthread_mutex_unlock(&pipeline->printing);
}

static void work(struct pipeline *pipeline, struct lane *lane) {
    struct worker worker = {.lane = lane};
    while (!worker.failed && take_batch(pipeline, &worker)) {
        worker.failed = worker.failed || !lane_predict(pipeline->predictor, lane,
                                                       &worker.predictions, &worker.error);
        if (!worker.failed)
            format_answers(pipeline->predictor->model, &worker);
        print_in_turn(pipeline, &worker);
    }
    worker_free(&worker);
}

static void print_header(const struct model *model) {
    fputs("label", stdout);
    for (size_t c = 0; c < model->class_count; c++)
        printf("\t%s", model->classes[c]);
    putchar('\n');
    fflush(stdout);
}

static size_t line_room(const struct model *model, bool scores) {
    size_t longest = 0;
    for (size_t c = 0; c < model->class_count; c++)
        longest = max_size(longest, strlen(model->classes[c]));
    return longest + 1 + (scores ? model->class_count * (1 + DECIMAL_ROOM) : 0);
}

bool answer_stream(hdlab_predictor *predictor, struct stream *stream, bool scores,
                   struct error *error) {
    struct pipeline pipeline = {.predictor = predictor,
                                .scores = scores,
                                .line_room = line_room(predictor->model, scores),
                                .reading = PTHREAD_MUTEX_INITIALIZER,
                                .stream = stream,
                                .printing = PTHREAD_MUTEX_INITIALIZER,
                                .turn_passed = PTHREAD_COND_INITIALIZER,
                                .error = error};
    if (scores)
        print_header(predictor->model);
#pragma omp parallel num_threads(predictor->lane_count)
    work(&pipeline, &predictor->lanes[omp_get_thread_num()]);
    return !pipeline.failed;
}
