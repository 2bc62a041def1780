#include "bench/plan.h"

#include "bench/operands.h"
#include "report/bench_tables.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

/* Ten against ten is the least that the rank test can tell apart among a thousand benchmarks. */
/* A ceiling is the best of its repetitions. A shared cache's rate varies by a quarter, so with no
 * more of them than a kernel has, the kernel could pass it by luck. */
enum { REPETITIONS = 10, SLOW_REPETITIONS = 3, CEILING_REPETITIONS = 60 };

static const char *const stage_names[STAGES] = {"encode",  "train", "epoch",
                                                "predict", "trial", "plain_trial"};
static const char *const traffic_names[TRAFFIC_KINDS] = {"ceiling_load", "ceiling_load4",
                                                         "ceiling_store", "ceiling_stream"};
static const char *const operation_names[OPERATIONS] = {
    "ceiling_logic", "ceiling_adder", "ceiling_popcount", "ceiling_dot8", "ceiling_dot16"};

/* Without --full, only these are swept over working sets and placements. */
static const char *const main_kernels[] = {"xor_bits", "mult_i8",      "majority", "bundle_i8",
                                           "hamming",  "hamming_many", "dot_i8",   "dot_i8_many"};

/* Corners of the search space where the trainer's shortcuts help least. */
static const char *const hard_architectures[][2] = {
    {"unigrams", "gram=1"},
    {"sparse", "sparsity=10"},
    {"saturated", "op=or,gram=6,sparsity=90"},
    {"binary_base", "base=binary,op=xor,gram=6"},
    {"one_bit", "encoded=binary,resultant=binary"},
    {"clamped", "resultant=int8,gram=2"},
    {"signs", "resultant=bipolar,shift=0"},
    {"wide", "base=binary,op=or,encoded=int64,resultant=int16"},
};

struct planner {
    const struct plan_request *request;
    struct plan *plan;
    const struct placement *only; /* NULL for all placements */
    const regex_t *filter;        /* NULL for everything */
    bool full, failed;
    struct error *error;
};

/* A working set leaves room in its cache, and is far too large for the one before. */
size_t level_bytes(const struct placement *placement, enum level level) {
    const size_t *caches = placement->caches;
    size_t all = caches[0] + caches[1] + caches[2];
    const size_t wanted[LEVELS] = {caches[0] * 2 / 3, caches[1] / 2,
                                   min_size(max_size(caches[2] / 4, 3 * caches[1]), caches[2] / 2),
                                   max_size(4 * all, (size_t)128 << 20)};
    size_t bytes = level > LEVEL_L1 && wanted[level] < 2 * caches[level - 1] ? 0 : wanted[level];
    return bytes / (size_t)placement->threads / TRAFFIC_STEP * TRAFFIC_STEP;
}

/* Bandwidth only falls as a working set grows, so that of a smaller one is a safe bound. */
enum level benchmark_level(const struct benchmark *benchmark) {
    if (benchmark->level != LEVEL_NONE)
        return benchmark->level;
    for (enum level level = LEVEL_MEMORY; level > LEVEL_L1; level--) {
        size_t bytes = level_bytes(benchmark->placement, level);
        if (bytes && bytes <= benchmark->working_set)
            return level;
    }
    return LEVEL_L1;
}

static bool is_ceiling(const struct benchmark *benchmark) {
    return benchmark->kind == KIND_TRAFFIC || benchmark->kind == KIND_OPERATION;
}

static bool ceiling_is_needed(const struct plan *plan, const struct benchmark *ceiling) {
    for (const struct benchmark *b = plan->benchmarks; b < plan->benchmarks + plan->count; b++) {
        if (b->kind == KIND_KERNEL && b->variant->tier == ceiling->variant->tier &&
            b->placement == ceiling->placement &&
            (ceiling->kind == KIND_OPERATION || benchmark_level(b) == ceiling->level))
            return true;
    }
    return false;
}

static bool is_selected(const struct planner *planner, const struct benchmark *benchmark) {
    const struct plan_request *request = planner->request;
    const struct placement *placement = benchmark->placement;
    if ((planner->only && placement != planner->only) ||
        placement->threads > request->compute.threads ||
        (request->only_chosen_tier && benchmark->variant->tier != request->compute.kernels) ||
        benchmark->working_set * (size_t)placement->threads > request->compute.memory)
        return false;
    return !planner->filter || regexec(planner->filter, benchmark->name, 0, NULL, 0) == 0 ||
           (request->ceilings && is_ceiling(benchmark) &&
            ceiling_is_needed(planner->plan, benchmark));
}

static void offer(struct planner *planner, struct benchmark benchmark) {
    struct plan *plan = planner->plan;
    bool placed = benchmark.placement != plan->topology->placements;
    snprintf(benchmark.name, sizeof benchmark.name, "%s/%s/%zu%s%s%s%.15s", benchmark.subject,
             benchmark.variant->kernels->name, benchmark.dim, benchmark.detail ? "/" : "",
             benchmark.detail ? benchmark.detail : "", placed ? "/" : "",
             placed ? benchmark.placement->name : "");
    if (planner->request->repetitions)
        benchmark.repetitions = planner->request->repetitions;
    else if (planner->full || !benchmark.repetitions)
        benchmark.repetitions = is_ceiling(&benchmark) ? CEILING_REPETITIONS : REPETITIONS;
    if (planner->failed || !is_selected(planner, &benchmark))
        return;
    if (grow(&plan->benchmarks, &plan->capacity, plan->count + 1, sizeof benchmark, planner->error))
        plan->benchmarks[plan->count++] = benchmark;
    else
        planner->failed = true;
}

static bool is_chosen(const struct planner *planner, const struct variant *variant) {
    return variant->kind == VARIANT_TIER && variant->tier == planner->request->compute.kernels;
}

/* Every tier runs on one core. The other placements get only the chosen tier, unless asked. */
static bool runs_on(const struct planner *planner, const struct variant *variant,
                    const struct placement *placement) {
    if (variant->kind != VARIANT_TIER || (!variant->loops && !is_chosen(planner, variant)))
        return planner->full && placement == planner->plan->topology->placements;
    return placement == planner->plan->topology->placements || is_chosen(planner, variant) ||
           planner->full || planner->only || planner->request->only_stages;
}

static void offer_levels(struct planner *planner, struct benchmark benchmark, size_t unit) {
    const struct topology *topology = planner->plan->topology;
    for (size_t p = 0; p < topology->placement_count; p++) {
        benchmark.placement = &topology->placements[p];
        if (!runs_on(planner, benchmark.variant, benchmark.placement))
            continue;
        for (enum level level = LEVEL_L1; level < LEVELS; level++) {
            if (p > 0 && !planner->full && (level == LEVEL_L1 || level == LEVEL_L3))
                continue;
            benchmark.level = level;
            benchmark.detail = working_set_names[level];
            benchmark.working_set = level_bytes(benchmark.placement, level) / unit * unit;
            if (benchmark.working_set)
                offer(planner, benchmark);
        }
    }
}

static bool is_main(const struct kernel_entry *kernel) {
    for (size_t i = 0; i < COUNT_OF(main_kernels); i++) {
        if (strcmp(kernel->name, main_kernels[i]) == 0)
            return true;
    }
    return false;
}

static void offer_kernel(struct planner *planner, const struct kernel_entry *kernel, size_t dim) {
    const struct plan *plan = planner->plan;
    struct shape shape = kernel->test->shape(dim);
    bool usual = dim == USUAL_DIM || planner->request->dim;
    for (const struct variant *v = plan->variants; v < plan->variants + plan->variant_count; v++) {
        if (!variant_has(v, kernel) || (v->kind != VARIANT_TIER && !usual && !planner->full))
            continue;
        struct benchmark benchmark = {.kind = KIND_KERNEL,
                                      .subject = kernel->name,
                                      .variant = v,
                                      .placement = plan->topology->placements,
                                      .dim = dim,
                                      .kernel = kernel,
                                      .level = LEVEL_NONE,
                                      .working_set = shape_footprint(&shape)};
        offer(planner, benchmark);
        if (usual && (planner->full || is_main(kernel)))
            offer_levels(planner, benchmark, benchmark.working_set);
    }
}

static void offer_kernels(struct planner *planner) {
    static const size_t few[] = {1000, USUAL_DIM, 20000, MAX_DIM, 0};
    static const size_t all[] = {1000, 2000, 4000, 8192, USUAL_DIM, 16000, 20000, MAX_DIM, 0};
    const size_t given[] = {planner->request->dim, 0};
    for (const struct kernel_entry *kernel = kernel_entries; kernel->name; kernel++) {
        for (const size_t *dim = given[0] ? given : planner->full ? all : few; *dim; dim++)
            offer_kernel(planner, kernel, *dim);
    }
}

static void offer_ceilings(struct planner *planner, const struct variant *variant) {
    const struct topology *topology = planner->plan->topology;
    struct benchmark benchmark = {.kind = KIND_TRAFFIC, .variant = variant};
    for (benchmark.which = 0; benchmark.which < TRAFFIC_KINDS; benchmark.which++) {
        benchmark.subject = traffic_names[benchmark.which];
        offer_levels(planner, benchmark, TRAFFIC_STEP);
    }
    benchmark.kind = KIND_OPERATION;
    benchmark.level = LEVEL_NONE;
    for (size_t i = 0; i < OPERATIONS * topology->placement_count; i++) {
        benchmark.which = (int)(i % OPERATIONS);
        benchmark.subject = operation_names[benchmark.which];
        benchmark.placement = &topology->placements[i / OPERATIONS];
        if (runs_on(planner, variant, benchmark.placement))
            offer(planner, benchmark);
    }
}

static void offer_hard_trials(struct planner *planner, struct benchmark benchmark) {
    benchmark.repetitions = SLOW_REPETITIONS;
    benchmark.subject = stage_names[benchmark.which = STAGE_PLAIN];
    offer(planner, benchmark);
    benchmark.subject = stage_names[benchmark.which = STAGE_TRIAL];
    for (size_t i = 0; i < COUNT_OF(hard_architectures); i++) {
        benchmark.detail = hard_architectures[i][0];
        planner->failed |= !arch_parse(hard_architectures[i][1], &benchmark.arch, planner->error);
        benchmark.arch.dim = (uint32_t)benchmark.dim;
        offer(planner, benchmark);
    }
}

static void offer_stages(struct planner *planner, const struct variant *variant,
                         const struct placement *placement) {
    const struct plan_request *request = planner->request;
    struct benchmark benchmark = {.kind = KIND_STAGE,
                                  .variant = variant,
                                  .placement = placement,
                                  .level = LEVEL_NONE,
                                  .arch = request->arch ? *request->arch : arch_default};
    benchmark.dim = request->dim ? request->dim : benchmark.arch.dim;
    benchmark.arch.dim = (uint32_t)benchmark.dim;
    for (benchmark.which = 0; benchmark.which < STAGE_PLAIN; benchmark.which++) {
        benchmark.subject = stage_names[benchmark.which];
        offer(planner, benchmark);
    }
    if (!request->arch && placement == planner->plan->topology->placements &&
        (is_chosen(planner, variant) || (planner->full && variant->loops)))
        offer_hard_trials(planner, benchmark);
}

static void offer_all(struct planner *planner) {
    const struct plan *plan = planner->plan;
    if (!planner->request->only_stages)
        offer_kernels(planner);
    for (const struct variant *v = plan->variants; v < plan->variants + plan->variant_count; v++) {
        if (v->kind != VARIANT_TIER)
            continue;
        if (v->loops && !planner->request->only_stages)
            offer_ceilings(planner, v);
        for (size_t p = 0; p < plan->topology->placement_count; p++) {
            if (runs_on(planner, v, &plan->topology->placements[p]))
                offer_stages(planner, v, &plan->topology->placements[p]);
        }
    }
}

bool plan_make(const struct plan_request *request, const struct topology *topology,
               struct plan *plan, struct error *error) {
    *plan = (struct plan){.topology = topology};
    plan->variant_count = variants_list(request->compute.kernels, plan->variants);
    struct planner planner = {request, plan, .full = request->full, .error = error};
    if (request->placement && !(planner.only = topology_find(topology, request->placement, error)))
        return false;
    regex_t filter;
    if (request->filter && *request->filter) {
        int problem = regcomp(&filter, request->filter, REG_EXTENDED | REG_NOSUB);
        if (problem) {
            regerror(problem, &filter, error->message, sizeof error->message);
            return FAIL_WITHIN(error, "the filter '%s'", request->filter);
        }
        planner.filter = &filter;
    }
    offer_all(&planner);
    if (plan->count == 0 && !planner.full) {
        planner.full = true;
        offer_all(&planner);
    }
    if (planner.filter)
        regfree(&filter);
    if (plan->count == 0 && !planner.failed)
        return FAIL(error, "no benchmark is selected; hdlab bench --list --full names them all, "
                           "and --dim sets another dimension");
    return !planner.failed;
}
