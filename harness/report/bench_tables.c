#include "report/bench_tables.h"

#include "base/json.h"
#include "base/memory.h"

#include <assert.h>
#include <string.h>

const char *const working_set_names[4] = {"L1", "L2", "L3", "memory"};

static bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

void bench_time_cell(struct grid *grid, const struct measurement *measurement) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (!measurement) {
        grid_cells(grid, "", NULL);
        return;
    }
    double time = measurement_nanoseconds(measurement);
    size_t unit = 0;
    for (; time >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        time /= 1000;
    grid_cell(grid, "%s%.*f %s%s", measurement->noisy ? "~" : "", (time < 99.95) + (time < 9.995),
              time, units[unit], measurement->pinned ? "" : " unpinned");
}

static void rate_cell(struct grid *grid, const struct measurement *measurement) {
    if (measurement && measurement->bytes > 0)
        grid_cell(grid, "%s%.1f", measurement->noisy ? "~" : "",
                  measurement->bytes / measurement->median);
    else
        grid_cells(grid, "", NULL);
}

static void share_cell(struct grid *grid, const struct measurement *measurement) {
    if (measurement && measurement->share > 0)
        grid_cell(grid, "%.0f%% of %s", 100 * measurement->share, measurement->bound);
    else
        grid_cells(grid, "", NULL);
}

static bool finish(struct grid *grid, enum grid_format format, FILE *stream, struct error *error) {
    if (grid->count > grid->columns || grid->failed)
        return grid_finish(grid, format, stream, error);
    grid_free(grid);
    return true;
}

bool measurement_is_plain(const struct record *record, const struct measurement *measurement) {
    return equal(measurement->kind, "kernel") && !*measurement->variant &&
           equal(measurement->placement, "core") && measurement->dim == record->main_dim;
}

bool same_kernel(const struct measurement *a, const struct measurement *b) {
    return equal(a->kernel, b->kernel);
}

bool same_tier(const struct measurement *a, const struct measurement *b) {
    return equal(a->tier, b->tier);
}

struct distinct record_distinct(const struct record *record,
                                bool (*wanted)(const struct record *, const struct measurement *),
                                bool (*same)(const struct measurement *,
                                             const struct measurement *)) {
    struct distinct found = {0};
    for (size_t i = 0; i < record->count && found.count < MAX_DISTINCT; i++) {
        const struct measurement *m = &record->measurements[i];
        bool is_new = wanted(record, m);
        for (size_t j = 0; is_new && j < found.count; j++)
            is_new = !same(m, found.first[j]);
        if (is_new)
            found.first[found.count++] = m;
    }
    return found;
}

const struct measurement *record_sibling(const struct record *record,
                                         const struct measurement *model, const char *tier,
                                         const char *variant, const char *placement) {
    variant = variant ? variant : model->variant;
    placement = placement ? placement : model->placement;
    assert(placement);
    bool placed = !equal(placement, "core");
    return record_find(record, "%s/%s/%.0f%s%s%s%s", model->kernel, tier ? tier : model->tier,
                       model->dim, *variant ? "/" : "", variant, placed ? "/" : "",
                       placed ? placement : "");
}

bool bench_table_all(const struct record *record, enum grid_format format, FILE *stream,
                     struct error *error) {
    struct grid grid = {.columns = 5};
    grid_cells(&grid, "benchmark", "items", "time an item", "GB/s", "ceiling", NULL);
    for (size_t i = 0; i < record->count; i++) {
        const struct measurement *m = &record->measurements[i];
        grid_cells(&grid, m->name, NULL);
        grid_cell(&grid, "%.0f", m->items);
        bench_time_cell(&grid, m);
        rate_cell(&grid, m);
        share_cell(&grid, m);
    }
    return finish(&grid, format, stream, error);
}

bool bench_table_tiers(const struct record *record, enum grid_format format, FILE *stream,
                       struct error *error) {
    struct distinct kernels = record_distinct(record, measurement_is_plain, same_kernel);
    struct distinct tiers = record_distinct(record, measurement_is_plain, same_tier);
    struct grid grid = {.columns = tiers.count + 2};
    grid_cell(&grid, "kernel, D %.0f", record->main_dim);
    for (size_t t = 0; t < tiers.count; t++)
        grid_cells(&grid, tiers.first[t]->tier, NULL);
    grid_cells(&grid, "fastest", NULL);
    for (size_t k = 0; k < kernels.count; k++) {
        const struct measurement *fastest = kernels.first[k];
        grid_cells(&grid, fastest->kernel, NULL);
        for (size_t t = 0; t < tiers.count; t++) {
            const struct measurement *m =
                record_sibling(record, kernels.first[k], tiers.first[t]->tier, NULL, NULL);
            bench_time_cell(&grid, m);
            if (m && !equal(m->tier, "api") && m->median < fastest->median)
                fastest = m;
        }
        grid_cells(&grid, fastest->tier, NULL);
    }
    return finish(&grid, format, stream, error);
}

static bool is_stage(const struct record *record, const struct measurement *measurement) {
    (void)record;
    return equal(measurement->kind, "stage");
}

static bool same_work(const struct measurement *a, const struct measurement *b) {
    return same_kernel(a, b) && equal(a->variant, b->variant);
}

static bool same_setting(const struct measurement *a, const struct measurement *b) {
    return same_tier(a, b) && equal(a->placement, b->placement);
}

bool bench_table_stages(const struct record *record, enum grid_format format, FILE *stream,
                        struct error *error) {
    struct distinct stages = record_distinct(record, is_stage, same_work);
    struct distinct settings = record_distinct(record, is_stage, same_setting);
    struct grid grid = {.columns = settings.count + 1};
    grid_cell(&grid, "stage, on %.0f samples",
              real_at(record->context, "stage_data.train") +
                  real_at(record->context, "stage_data.valid"));
    for (size_t s = 0; s < settings.count; s++)
        grid_cell(&grid, "%s, %s", settings.first[s]->tier, settings.first[s]->placement);
    for (size_t i = 0; i < stages.count; i++) {
        const struct measurement *stage = stages.first[i];
        const char *detail = strstr(stage->kernel, "trial") ? stage->variant : "a sample";
        grid_cell(&grid, "%s%s%s", stage->kernel, *detail ? ", " : "", detail);
        for (size_t s = 0; s < settings.count; s++)
            bench_time_cell(&grid, record_sibling(record, stage, settings.first[s]->tier, NULL,
                                                  settings.first[s]->placement));
    }
    return finish(&grid, format, stream, error);
}

static bool is_ceiling(const struct record *record, const struct measurement *measurement) {
    (void)record;
    return equal(measurement->kind, "ceiling");
}

bool bench_table_ceilings(const struct record *record, enum grid_format format, FILE *stream,
                          struct error *error) {
    struct distinct loops = record_distinct(record, is_ceiling, same_work);
    struct distinct settings = record_distinct(record, is_ceiling, same_setting);
    struct grid grid = {.columns = settings.count + 1};
    grid_cells(&grid, "ceiling, GB/s", NULL);
    for (size_t s = 0; s < settings.count; s++)
        grid_cell(&grid, "%s, %s", settings.first[s]->tier, settings.first[s]->placement);
    for (size_t i = 0; i < loops.count; i++) {
        const struct measurement *loop = loops.first[i];
        const char *name = strchr(loop->kernel, '_');
        grid_cell(&grid, "%s%s%s", name ? name + 1 : loop->kernel, *loop->variant ? ", " : "",
                  loop->variant);
        for (size_t s = 0; s < settings.count; s++)
            rate_cell(&grid, record_sibling(record, loop, settings.first[s]->tier, NULL,
                                            settings.first[s]->placement));
    }
    return finish(&grid, format, stream, error);
}

bool bench_table_shares(const struct record *record, enum grid_format format, FILE *stream,
                        struct error *error) {
    struct grid grid = {.columns = 2 + COUNT_OF(working_set_names)};
    grid_cell(&grid, "kernel, D %.0f", record->main_dim);
    grid_cells(&grid, "tier", NULL);
    for (size_t level = 0; level < COUNT_OF(working_set_names); level++)
        grid_cells(&grid, working_set_names[level], NULL);
    for (size_t i = 0; i < record->count; i++) {
        const struct measurement *m = &record->measurements[i];
        const struct measurement *far = record_sibling(record, m, NULL, "memory", NULL);
        if (!measurement_is_plain(record, m) || !far || far->share == 0)
            continue;
        grid_cells(&grid, m->kernel, m->tier, NULL);
        for (size_t level = 0; level < COUNT_OF(working_set_names); level++)
            share_cell(&grid, record_sibling(record, m, NULL, working_set_names[level], NULL));
    }
    return finish(&grid, format, stream, error);
}
