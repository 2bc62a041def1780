#include "report/compare.h"

#include "base/memory.h"
#include "report/bench_tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const verdict_names[VERDICTS] = {"same", "faster", "slower", "inconclusive"};

static const double LEVEL = 0.05;
static const double NEGLIGIBLE = 1.02; /* a ratio that the layout of code alone can cause */

static const struct measurement *on_tier(const struct record *record, const struct measurement *m,
                                         const char *tier) {
    const char *slash = strchr(m->name, '/');
    const char *rest = slash ? strchr(slash + 1, '/') : NULL;
    return rest ? record_find(record, "%s/%s%s", m->kernel, tier, rest) : NULL;
}

/* The benchmark of the same name. Failing that, one machine's chosen tier meets the other's. */
static const struct measurement *counterpart(const struct comparison *comparison,
                                             const struct measurement *before,
                                             const struct record *other) {
    if (comparison->tier_after)
        return on_tier(other, before, comparison->tier_after);
    const struct measurement *after = record_find(other, "%s", before->name);
    if (!after && strcmp(before->tier, record_tier(&comparison->records[0])) == 0)
        return on_tier(other, before, record_tier(other));
    return after;
}

/* The two records of one alternation carry the same mark, and a repetition for each round. */
static bool alternated(const struct record *a, const struct record *b) {
    const json_t *mark = json_object_get(a->context, "alternation");
    return mark && json_equal(mark, json_object_get(b->context, "alternation"));
}

static bool add_difference(struct comparison *comparison, struct difference difference,
                           struct error *error) {
    const struct measurement *a = difference.before, *b = difference.after;
    double scaled[MAX_REPETITIONS];
    for (size_t i = 0; i < b->count; i++)
        scaled[i] = b->times[i] * (a->items / b->items);
    bool paired = a->count == b->count &&
                  alternated(&comparison->records[0], &comparison->records[difference.record]);
    if (!(paired
              ? ratio_paired(a->times, scaled, a->count, &difference.ratio, error)
              : ratio_unpaired(a->times, a->count, scaled, b->count, &difference.ratio, error)) ||
        !grow(&comparison->differences, &comparison->capacity, comparison->count + 1,
              sizeof difference, error))
        return false;
    comparison->differences[comparison->count++] = difference;
    return true;
}

static bool match_record(struct comparison *comparison, size_t index, struct error *error) {
    const struct record *baseline = &comparison->records[0];
    size_t earlier = comparison->count;
    for (size_t i = 0; i < baseline->count; i++) {
        const struct measurement *before = &baseline->measurements[i];
        if (comparison->tier_before && strcmp(before->tier, comparison->tier_before) != 0)
            continue;
        const struct measurement *after =
            counterpart(comparison, before, &comparison->records[index]);
        comparison->unmatched += !after;
        if (after &&
            !add_difference(comparison, (struct difference){before, after, .record = index}, error))
            return false;
    }
    return comparison->count > earlier ||
           FAIL(error, "%s and %s have no benchmark in common%s", comparison->titles[0],
                comparison->titles[index], comparison->tier_before ? " on those tiers" : "");
}

static enum verdict verdict_of(struct ratio ratio) {
    if (ratio.low >= 1 / NEGLIGIBLE && ratio.high <= NEGLIGIBLE)
        return VERDICT_SAME;
    if (ratio.p > LEVEL)
        return VERDICT_INCONCLUSIVE;
    return ratio.value > 1 ? VERDICT_SLOWER : VERDICT_FASTER;
}

bool compare_records(struct comparison *comparison, struct error *error) {
    for (size_t index = 1; index < comparison->record_count; index++) {
        if (!match_record(comparison, index, error))
            return false;
    }
    double *p = allocate(comparison->count, sizeof *p, error);
    for (size_t i = 0; p && i < comparison->count; i++)
        p[i] = comparison->differences[i].ratio.p;
    bool corrected = p && holm_correct(p, comparison->count, error);
    for (size_t i = 0; corrected && i < comparison->count; i++) {
        struct difference *difference = &comparison->differences[i];
        difference->ratio.p = p[i];
        difference->verdict = verdict_of(difference->ratio);
        difference->testable = difference->ratio.least_p * (double)comparison->count <= LEVEL;
    }
    free(p);
    return corrected;
}

bool difference_exceeds(const struct difference *difference, double percent) {
    return difference->ratio.p <= LEVEL && difference->ratio.low > 1 + percent / 100;
}

bool comparison_table(const struct comparison *comparison, enum grid_format format, FILE *stream,
                      struct error *error) {
    bool several = comparison->record_count > 2;
    struct grid grid = {.columns = 7 + several};
    grid_cells(&grid, "benchmark", several ? "record" : NULL, NULL);
    grid_cells(&grid, "baseline", "other", "time ratio", "95% interval", "p", "verdict", NULL);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *difference = &comparison->differences[i];
        const struct measurement *before = difference->before, *after = difference->after;
        bool renamed = strcmp(before->name, after->name) != 0;
        grid_cell(&grid, "%s%s%s", before->name, renamed ? " to " : "", renamed ? after->tier : "");
        if (several)
            grid_cells(&grid, comparison->titles[difference->record], NULL);
        bench_time_cell(&grid, before);
        bench_time_cell(&grid, after);
        grid_cell(&grid, "%.3f", difference->ratio.value);
        if (isfinite(difference->ratio.high))
            grid_cell(&grid, "%.3f to %.3f", difference->ratio.low, difference->ratio.high);
        else
            grid_cells(&grid, "", NULL);
        grid_cell(&grid, "%.2g", difference->ratio.p);
        grid_cell(&grid, "%s%s", verdict_names[difference->verdict],
                  difference->verdict == VERDICT_INCONCLUSIVE && !difference->testable
                      ? ": too few repetitions"
                      : "");
    }
    return grid_finish(&grid, format, stream, error);
}
