/* Reruns a case. Its figures are a JSON object, in which reals are metrics, and whole numbers and
 * texts (counts and digests) are exact. */
#ifndef HDLAB_CHECK_FIGURES_H
#define HDLAB_CHECK_FIGURES_H

#include "base/compute.h"
#include "check/baseline.h"

/* A kind of case. Its input is read once, and then serves every tier. */
struct case_runner {
    size_t input_size;
    /* `input` starts zeroed, and is released even if this fails. `test` may be NULL. */
    bool (*load)(const struct check_case *c, const char *data, const char *test, void *input,
                 struct error *error);
    json_t *(*run)(const void *input, const struct compute *compute, struct error *error);
    void (*release)(void *input);
};

extern const struct case_runner model_runner, search_runner, graph_runner;

#endif
