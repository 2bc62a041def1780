/* Views of one benchmark record. Each prints nothing if the record has no row for it. */
#ifndef HDLAB_REPORT_BENCH_TABLES_H
#define HDLAB_REPORT_BENCH_TABLES_H

#include "report/grid.h"
#include "report/record.h"

typedef bool bench_table(const struct record *record, enum grid_format format, FILE *stream,
                         struct error *error);

bench_table bench_table_all;      /* every benchmark */
bench_table bench_table_tiers;    /* each kernel's time on each variant, and the winner */
bench_table bench_table_stages;   /* each stage's time by tier and placement */
bench_table bench_table_ceilings; /* the machine's limits */
bench_table bench_table_shares;   /* each kernel's share of its ceiling, by working set */

/* The time for an item, marked ~ if noisy and "unpinned" if so; empty for NULL. */
void bench_time_cell(struct grid *grid, const struct measurement *measurement);

/* A kernel on one set of operands and one core, at the record's main dimension. */
bool measurement_is_plain(const struct record *record, const struct measurement *measurement);

/* The first of each group of `same` measurements, among those that are `wanted`. */
enum { MAX_DISTINCT = 64 };
struct distinct {
    const struct measurement *first[MAX_DISTINCT];
    size_t count;
};
struct distinct record_distinct(const struct record *record,
                                bool (*wanted)(const struct record *, const struct measurement *),
                                bool (*same)(const struct measurement *,
                                             const struct measurement *));
bool same_kernel(const struct measurement *a, const struct measurement *b);
bool same_tier(const struct measurement *a, const struct measurement *b);

/* The measurement like `model`, but for the parts that are not NULL. */
const struct measurement *record_sibling(const struct record *record,
                                         const struct measurement *model, const char *tier,
                                         const char *variant, const char *placement);

extern const char *const working_set_names[4];

#endif
