#include "bench/results.h"

#include "bench/operands.h"
#include "bench/shares.h"
#include "bench/timer.h"
#include "report/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void copy_keys(json_t *to, const json_t *from, const char *const *keys) {
    for (; *keys; keys++) {
        if (json_object_get(from, *keys))
            json_object_set(to, *keys, json_object_get(from, *keys));
    }
}

/* Only what is listed is kept: the library also records the host's name and the program's path. */
static json_t *make_context(const json_t *theirs, json_t *machine) {
    static const char *const kept[] = {"date",   "num_cpus", "mhz_per_cpu", "cpu_scaling_enabled",
                                       "caches", "load_avg", NULL};
    json_t *context = json_pack("{si}", "hdlab_format", RECORD_FORMAT);
    copy_keys(context, theirs, kept);
    json_object_update(context, machine);
    json_object_set_new(json_object_get(context, "libraries"), "benchmark",
                        json_string(timer_version()));
    return context;
}

/* The library lists benchmarks as they finish. This gives each one's repetitions and median, in
 * the plan's order and under the plan's name, without the suffixes that the library adds. */
static json_t *group_rows(struct plan *plan, const json_t *rows) {
    static const char *const kept[] = {
        "run_type",  "repetition_index", "aggregate_name", "iterations",
        "real_time", "cpu_time",         "time_unit",      NULL};
    json_t *groups = json_array();
    for (size_t i = 0; i < plan->count; i++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        size_t index = (size_t)json_integer_value(json_object_get(row, "family_index"));
        const char *aggregate = json_string_value(json_object_get(row, "aggregate_name"));
        if (index >= plan->count || (aggregate && strcmp(aggregate, "median") != 0))
            continue;
        struct benchmark *benchmark = &plan->benchmarks[index];
        json_t *ours = json_pack("{ss+}", "name", benchmark->name, aggregate ? "_median" : "");
        if (aggregate)
            json_object_set_new(ours, "run_name", json_string(benchmark->name));
        copy_keys(ours, row, kept);
        json_array_append_new(json_array_get(groups, index), ours);
        double time = json_number_value(json_object_get(row, "real_time"));
        benchmark->fastest = benchmark->fastest > 0 ? fmin(benchmark->fastest, time) : time;
    }
    return groups;
}

static void add_kernel_facts(json_t *facts, const struct plan *plan,
                             const struct benchmark *benchmark) {
    struct shape shape = benchmark->kernel->test->shape(benchmark->dim);
    double threads = benchmark->placement->threads;
    double bytes = shape_bytes(&shape, ACCESS_READ) + shape_bytes(&shape, ACCESS_WRITE);
    json_object_set_new(facts, "items", json_integer((json_int_t)(threads * fmax(shape.items, 1))));
    json_object_set_new(facts, "bytes", json_integer((json_int_t)(threads * bytes)));
    struct share share = share_of_ceiling(plan, benchmark);
    if (share.value > 0)
        json_object_update_new(facts,
                               json_pack("{sf ss}", "share", share.value, "bound", share.bound));
}

static json_t *make_facts(const struct plan *plan, const struct benchmark *benchmark, bool noisy) {
    static const char *const kinds[] = {"kernel", "stage", "ceiling", "ceiling"};
    json_int_t threads = benchmark->placement->threads;
    json_int_t working_set = threads * (json_int_t)benchmark->working_set;
    json_t *facts =
        json_pack("{ss ss ss sI ss* ss sI sI sb sb}", "kind", kinds[benchmark->kind], "kernel",
                  benchmark->subject, "tier", benchmark->variant->kernels->name, "dim",
                  (json_int_t)benchmark->dim, "variant", benchmark->detail, "placement",
                  benchmark->placement->name, "threads", threads, "working_set", working_set,
                  "pinned", !benchmark->unpinned, "noisy", noisy);
    if (benchmark->kind == KIND_KERNEL)
        add_kernel_facts(facts, plan, benchmark);
    else if (benchmark->kind == KIND_STAGE)
        json_object_update_new(facts, json_pack("{sI ss}", "items", (json_int_t)benchmark->items,
                                                "arch", arch_format(&benchmark->arch).text));
    else
        json_object_set_new(facts, "bytes",
                            json_integer(working_set ? working_set : threads * ROUND_BYTES));
    return facts;
}

json_t *results_record(struct plan *plan, const char *timings, json_t *machine,
                       struct error *error) {
    json_t *theirs = json_loads(timings, 0, NULL);
    json_t *groups = group_rows(plan, json_object_get(theirs, "benchmarks")), *rows = json_array();
    for (size_t i = 0; i < plan->count; i++)
        json_array_extend(rows, json_array_get(groups, i));
    json_t *json =
        json_pack("{so so}", "context", make_context(json_object_get(theirs, "context"), machine),
                  "benchmarks", rows);
    struct record record;
    bool ok = record_from_json(json_incref(json), &record, error) &&
              (record.count == plan->count || FAIL(error, "some benchmarks are missing"));
    for (size_t i = 0; ok && i < plan->count; i++)
        json_object_set_new(json_array_get(json_array_get(groups, i), 0), "hdlab",
                            make_facts(plan, &plan->benchmarks[i], record.measurements[i].noisy));
    record_free(&record);
    json_decref(groups);
    json_decref(theirs);
    if (ok)
        return json;
    json_decref(json);
    error_prefix(error, "Google Benchmark's output");
    return NULL;
}
