/* What stands behind the public header's opaque types. */
#ifndef HDLAB_API_HANDLES_H
#define HDLAB_API_HANDLES_H

#include "base/compute.h"
#include "hdc/model.h"

#include <hdlab.h>

struct hdlab_data {
    struct corpus corpus;
};

struct hdlab_model {
    struct model model;
    struct arch_text arch;
};

/* Copies a failure to the caller's error, which may be NULL. */
void api_report(hdlab_error *target, const struct error *error);

/* The tier in use, with the given resources. NULL, or a field of 0, stands for the default. */
bool api_compute(const hdlab_resources *resources, struct compute *compute, struct error *error);

#endif
