/* What stands behind the public header's opaque types. */
#ifndef HDLAB_API_HANDLES_H
#define HDLAB_API_HANDLES_H

#include "base/compute.h"
#include "base/memory.h"
#include "hdc/predictor.h"

#include <hdlab.h>

struct hdlab_data {
    struct corpus corpus;
};

struct hdlab_model {
    struct model model;
    struct arch_text arch;
};

/* A lane is one thread's predictor. With one each, threads tokenise, encode and score their share
 * of the input from start to end, and never wait for each other. */
struct lane {
    _Alignas(64) struct predictor *predictor; /* made on first use; aligned against false sharing */
    struct corpus samples;
    hdlab_token_counts tokens;
};

struct hdlab_predictor {
    const struct model *model;
    struct compute compute; /* of each lane */
    size_t share;           /* how many samples a lane should take at a time */
    int lane_count;
    struct lane *lanes;
    struct buffer lane_memory;
};

/* Predicts the samples that the caller has put in the lane, and counts their tokens. */
bool lane_predict(const hdlab_predictor *owner, struct lane *lane, struct predictions *predictions,
                  struct error *error);

/* Copies a failure to the caller's error, which may be NULL. */
void api_report(hdlab_error *target, const struct error *error);

/* The tier in use, with the given resources. NULL, or a field of 0, stands for the default. */
bool api_compute(const hdlab_resources *resources, struct compute *compute, struct error *error);

#endif
