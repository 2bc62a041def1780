/* A baseline file: cases to rerun, each with the figures that it gave before (docs/check.md). */
#ifndef HDLAB_CHECK_BASELINE_H
#define HDLAB_CHECK_BASELINE_H

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

enum case_kind { CASE_MODEL, CASE_SEARCH, CASE_GRAPH };

/* The members of a case, with defaults for those left out. Texts without a default are NULL. */
struct check_case {
    json_t *entry; /* in the baseline's document */
    enum case_kind kind;
    const char *name, *data, *test;
    const char *text_column, *label_column, *tokens;
    const char *arch, *space, *choices, *strategy, *kernel;
    uint64_t seed, epochs, episodes, per_class, train_limit, test_limit, length;
    double alpha, beta;
    bool optional; /* skipped, not failed, where its data is absent */
    bool exact;    /* digests and counts are compared, beside the metrics */
    json_t *tolerance, *expect;
};

struct baseline {
    const char *path;
    json_t *document;
    size_t count;
    struct check_case *cases;
};

/* Call baseline_free() even if this fails. */
bool baseline_read(const char *path, struct baseline *baseline, struct error *error);
bool baseline_write(const struct baseline *baseline, struct error *error);
void baseline_free(struct baseline *baseline);

/* A path as a case gives it: relative to the baseline's folder, or starting with $VARIABLE. The
 * result is to be released with free(). Sets `absent` if the failure is that nothing is there. */
char *baseline_locate(const struct baseline *baseline, const char *path, bool *absent,
                      struct error *error);

#endif
