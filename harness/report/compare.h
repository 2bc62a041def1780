/* Records against a baseline, benchmark by benchmark. */
#ifndef HDLAB_REPORT_COMPARE_H
#define HDLAB_REPORT_COMPARE_H

#include "report/grid.h"
#include "report/ranks.h"
#include "report/record.h"

enum verdict { VERDICT_SAME, VERDICT_FASTER, VERDICT_SLOWER, VERDICT_INCONCLUSIVE, VERDICTS };
extern const char *const verdict_names[VERDICTS];

struct difference {
    const struct measurement *before, *after;
    size_t record;      /* the index of the record that `after` is from */
    struct ratio ratio; /* of time for an item; its p is corrected for all differences */
    enum verdict verdict;
    bool testable; /* it has enough repetitions to be found different, even if it alone is */
};

struct comparison {
    const struct record *records; /* the first is the baseline */
    const char *const *titles;
    size_t record_count;
    /* NULL, or set the baseline's benchmarks of one tier against those of another. */
    const char *tier_before, *tier_after;

    struct difference *differences;
    size_t count, capacity;
    size_t unmatched; /* the baseline's benchmarks that another record lacks */
};

/* Fills in the differences, to be released with free() even if this fails. */
bool compare_records(struct comparison *comparison, struct error *error);

/* Slower by the corrected test, with the whole interval more than `percent` above the baseline. */
bool difference_exceeds(const struct difference *difference, double percent);

bool comparison_table(const struct comparison *comparison, enum grid_format format, FILE *stream,
                      struct error *error);

#endif
