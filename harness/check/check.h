/* Reruns a baseline's cases on each tier, and says what moved. */
#ifndef HDLAB_CHECK_CHECK_H
#define HDLAB_CHECK_CHECK_H

#include "base/compute.h"
#include "check/baseline.h"

#include <stdio.h>

enum status { STATUS_PASSED, STATUS_SKIPPED, STATUS_FAILED, STATUS_ERROR, STATUS_COUNT };

const char *status_name(enum status status);

/* Of one case on one tier. */
struct verdict {
    const char *name, *tier;
    enum status status;
    json_t *notes; /* an array of texts: what moved, or why the case did not run */
    double seconds;
};

/* Set the first members, and zero the rest. */
struct check {
    const struct baseline *baseline;
    struct compute compute;
    bool every_tier; /* that this machine runs; else only that of `compute` */
    bool no_skip;    /* absent data is an error, even for an optional case */
    bool update;     /* the first tier's figures become the case's own, and bind the other tiers */
    struct verdict *verdicts;
    size_t count, capacity;
    size_t totals[STATUS_COUNT];
};

/* Adds a verdict for each tier. Fails only if memory runs out. */
bool check_case(struct check *check, struct check_case *c, struct error *error);
void check_free(struct check *check);

/* Prints the verdicts from number `first` on, with tiers that agree on one line. */
void check_print(const struct check *check, size_t first, FILE *stream);
json_t *check_json(const struct check *check);
bool check_write_junit(const struct check *check, const char *path, struct error *error);

#endif
