/* The hardware's limits on one tier, as loops that do nothing else. ceiling_loops.c is compiled
 * once for each tier. */
#ifndef HDLAB_BENCH_CEILINGS_H
#define HDLAB_BENCH_CEILINGS_H

#include "bench/case.h"

/* Loads along one stream and along four; stores; and two loads for each store. */
enum traffic { TRAFFIC_LOAD, TRAFFIC_LOAD4, TRAFFIC_STORE, TRAFFIC_STREAM, TRAFFIC_KINDS };

/* Memory loops take a multiple of this many bytes: 3 or 4 streams of 8 of the widest vectors. */
enum { TRAFFIC_STEP = 12 * 8 * 64 };

/* An arithmetic loop takes this many bytes through its step in each round. */
enum { ROUND_BYTES = 120 * 64 };

struct ceiling_loops {
    void (*traffic[TRAFFIC_KINDS])(void *memory, size_t bytes, size_t passes);
    void (*operations[OPERATIONS])(size_t rounds);
};

#endif
