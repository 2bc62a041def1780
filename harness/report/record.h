/* A benchmark record: Google Benchmark's JSON, with the machine in its context and this suite's
 * facts on each benchmark's first row. Records of other programs load too, without the facts. */
#ifndef HDLAB_REPORT_RECORD_H
#define HDLAB_REPORT_RECORD_H

#include "base/error.h"

#include <jansson.h>

enum { RECORD_FORMAT = 1, USUAL_DIM = 10000, MAX_REPETITIONS = 1000 };

/* The texts belong to the record's JSON, and are empty where it has none. */
struct measurement {
    const char *name;
    const char *kind; /* kernel, stage or ceiling */
    const char *kernel, *tier, *placement;
    const char *variant; /* a working set, or a stage's architecture */
    const char *bound;   /* the ceiling that `share` is of */
    double dim, threads, share;
    double items, bytes; /* of one iteration, all threads together */
    double working_set;  /* bytes, all threads together */
    bool pinned, noisy;
    double median;
    double *times; /* nanoseconds an iteration, for each repetition */
    size_t count, capacity;
};

struct record {
    json_t *json;
    const json_t *context;
    json_t *places; /* name: index into `measurements` */
    struct measurement *measurements;
    size_t count, capacity;
    double main_dim; /* 10,000 if a kernel was timed at that, else the first kernel's */
};

/* Call record_free() even if these fail. record_from_json() takes over the reference. */
bool record_load(const char *path, struct record *record, struct error *error);
bool record_from_json(json_t *json, struct record *record, struct error *error);
void record_free(struct record *record);

bool record_file_is_benchmark(const char *path);

/* A row on each line, so that a committed record stays small and can be searched. */
void record_print(const json_t *json, FILE *stream);
bool record_save(const json_t *json, const char *path, struct error *error);

const struct measurement *record_find(const struct record *record, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The tier that the record's machine would choose, or was told to; empty if unknown. */
const char *record_tier(const struct record *record);

/* For an item: a vector, pair or sample. */
static inline double measurement_nanoseconds(const struct measurement *measurement) {
    return measurement->median / measurement->items;
}

#endif
