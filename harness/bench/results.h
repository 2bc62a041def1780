/* From Google Benchmark's output to this suite's record. */
#ifndef HDLAB_BENCH_RESULTS_H
#define HDLAB_BENCH_RESULTS_H

#include "bench/plan.h"

#include <jansson.h>

/* `timings` is the library's JSON for the whole plan. */
json_t *results_record(struct plan *plan, const char *timings, json_t *machine,
                       struct error *error);

#endif
