#include "bench/suite.h"

#include "base/machine.h"
#include "base/progress.h"
#include "bench/operands.h"
#include "bench/results.h"
#include "bench/stages.h"
#include "bench/timer.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

struct suite {
    struct plan *plan;
    struct stages stages;
    /* For each placement, each thread's own memory, first touched where that thread runs. */
    struct operands *operands[MAX_PLACEMENTS];
    struct operands scratch[2];
    const struct benchmark *current;
    struct progress progress;
    double done;
    bool failed, mismatch;
    struct error *error;
};

static struct operands *operands_of(const struct suite *suite, const struct benchmark *benchmark) {
    return suite->operands[benchmark->placement - suite->plan->topology->placements];
}

/* Whether a working set's pages collide in the L2 cache depends on where they lie in physical
 * memory. A ceiling must be the best case, so its repetitions take turns among several places. */
static size_t traffic_offset(const struct benchmark *ceiling) {
    return ceiling->level == LEVEL_L2 ? ceiling->turns % 16 * ceiling->working_set : 0;
}

static bool fill(struct operands *operands, const struct benchmark *benchmark,
                 struct error *error) {
    if (benchmark->kind == KIND_KERNEL) {
        const struct kernel_case *test = benchmark->kernel->test;
        struct shape shape = test->shape(benchmark->dim);
        return operands_fill(operands, test, benchmark->dim,
                             benchmark->working_set / shape_footprint(&shape), error);
    }
    if (benchmark->kind == KIND_TRAFFIC) {
        size_t offset = traffic_offset(benchmark);
        char *memory = buffer_reserve(&operands->memory, offset + benchmark->working_set, 1, error);
        if (!memory)
            return false;
        memory += offset;
        memset(memory, 1, benchmark->working_set);
        benchmark->variant->loops->traffic[benchmark->which](memory, benchmark->working_set, 1);
    }
    return true;
}

/* OpenMP keeps its threads from one region to the next of the same size, and so their pinning. */
static bool prepare_threads(struct suite *suite, struct benchmark *benchmark) {
    const struct placement *placement = benchmark->placement;
    bool ok = true, pinned = true;
    benchmark->turns++;
#pragma omp parallel num_threads(placement->threads) reduction(&& : ok, pinned)
    {
        struct error error;
        int thread = omp_get_thread_num();
        pinned = topology_pin_thread(suite->plan->topology, placement, thread);
        ok =
            omp_get_num_threads() == placement->threads
                ? fill(operands_of(suite, benchmark) + thread, benchmark, &error)
                : FAIL(&error, "OpenMP's settings allow fewer than %d threads", placement->threads);
        if (!ok) {
#pragma omp critical
            *suite->error = error;
        }
    }
    benchmark->unpinned |= !pinned;
    return ok;
}

static bool verify(struct suite *suite, struct benchmark *benchmark) {
    bool agrees = true, ran = true;
    if (benchmark->kind == KIND_KERNEL)
        ran = operands_verify(suite->scratch, benchmark->kernel->test, benchmark->variant->kernels,
                              benchmark->dim, &agrees, suite->error);
    else if (benchmark->kind == KIND_STAGE)
        ran = stage_verify(&suite->stages, benchmark, &agrees, suite->error);
    suite->mismatch = ran && !agrees;
    benchmark->verified = ran && agrees;
    return ran && (agrees || FAIL(suite->error, "its answer differs from the reference's"));
}

static bool note(struct suite *suite, const struct benchmark *benchmark, bool ok) {
    if (!ok)
        suite->failed = !FAIL_WITHIN(suite->error, "%s", benchmark->name);
    return ok;
}

static bool prepare(void *context, size_t index) {
    struct suite *suite = context;
    struct benchmark *benchmark = &suite->plan->benchmarks[index];
    if (suite->failed)
        return false;
    /* The library calls several times in a row while it looks for a count of iterations. */
    bool again = suite->current == benchmark;
    suite->current = benchmark;
    if (!again)
        progress_update(&suite->progress, suite->done++, NULL);
    if (benchmark->kind == KIND_STAGE)
        benchmark->unpinned |= !topology_pin_process(suite->plan->topology, benchmark->placement);
    bool ok = benchmark->verified || verify(suite, benchmark);
    if (benchmark->kind == KIND_STAGE)
        ok = ok && stage_prepare(&suite->stages, benchmark, suite->error);
    else
        ok = ok && (again || prepare_threads(suite, benchmark));
    return note(suite, benchmark, ok);
}

static void run_thread(struct operands *operands, const struct benchmark *benchmark,
                       size_t iterations) {
    const struct variant *variant = benchmark->variant;
    if (benchmark->kind == KIND_KERNEL)
        operands_run(operands, benchmark->kernel->test, variant->kernels, benchmark->dim,
                     iterations);
    else if (benchmark->kind == KIND_TRAFFIC)
        variant->loops->traffic[benchmark->which]((char *)operands->memory.data +
                                                      traffic_offset(benchmark),
                                                  benchmark->working_set, iterations);
    else
        variant->loops->operations[benchmark->which](iterations);
}

static bool run(void *context, size_t index, size_t iterations) {
    struct suite *suite = context;
    const struct benchmark *benchmark = &suite->plan->benchmarks[index];
    if (benchmark->kind == KIND_STAGE)
        return note(suite, benchmark, stage_run(&suite->stages, benchmark, suite->error));
    struct operands *operands = operands_of(suite, benchmark);
#pragma omp parallel num_threads(benchmark->placement->threads)
    run_thread(operands + omp_get_thread_num(), benchmark, iterations);
    return true;
}

static bool suite_start(struct suite *suite, const struct suite_settings *settings) {
    const struct topology *topology = suite->plan->topology;
    for (size_t p = 0; p < topology->placement_count; p++) {
        suite->operands[p] = allocate((size_t)topology->placements[p].threads,
                                      sizeof(struct operands), suite->error);
        if (!suite->operands[p])
            return false;
    }
    return !settings->data ||
           stages_init(&suite->stages, settings->data, settings->compute.memory, suite->error);
}

static void suite_free(struct suite *suite) {
    for (size_t p = 0; p < MAX_PLACEMENTS && suite->operands[p]; p++) {
        for (int thread = 0; thread < suite->plan->topology->placements[p].threads; thread++)
            operands_free(&suite->operands[p][thread]);
        free(suite->operands[p]);
    }
    operands_free(&suite->scratch[0]);
    operands_free(&suite->scratch[1]);
    stages_free(&suite->stages);
}

static char *time_all(struct suite *suite, const struct suite_settings *settings) {
    const struct timed_work work = {suite, prepare, run};
    double repetitions = 0;
    for (size_t i = 0; i < suite->plan->count; i++) {
        const struct benchmark *benchmark = &suite->plan->benchmarks[i];
        timer_add(&work, i, benchmark->name, benchmark->repetitions, benchmark->kind == KIND_STAGE);
        repetitions += benchmark->repetitions;
    }
    suite->progress = progress_start("repetitions", repetitions, settings->quiet);
    char *timings = timer_run(settings->min_seconds);
    progress_end(&suite->progress);
    if (!timings)
        error_set(suite->error, "out of memory");
    return timings;
}

static json_t *describe_data(const struct suite_settings *settings) {
    const struct split *data = settings->data;
    return json_pack("{sb sI sI sI sI}", "made_up", settings->made_up_data, "train",
                     (json_int_t)data->train.count, "valid", (json_int_t)data->valid.count,
                     "classes", (json_int_t)data->train.class_count, "tokens",
                     (json_int_t)corpus_token_count(&data->train) +
                         (json_int_t)corpus_token_count(&data->valid));
}

json_t *suite_run(struct plan *plan, const struct suite_settings *settings, bool *mismatch,
                  struct error *error) {
    /* First, since pinning narrows what this process can see. */
    json_t *machine = machine_describe(&settings->compute, error);
    if (machine && settings->data)
        json_object_set_new(machine, "stage_data", describe_data(settings));
    struct suite suite = {plan, .error = error};
    omp_set_dynamic(0);
    char *timings = machine && suite_start(&suite, settings) ? time_all(&suite, settings) : NULL;
    json_t *record =
        timings && !suite.failed ? results_record(plan, timings, machine, error) : NULL;
    *mismatch = suite.mismatch;
    free(timings);
    json_decref(machine);
    suite_free(&suite);
    return record;
}
