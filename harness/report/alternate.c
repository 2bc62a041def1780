#include "report/alternate.h"

#include "base/compute.h"
#include "base/process.h"
#include "base/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool run_once(const struct alternation *alternation, char *program, struct record *record,
                     struct error *error) {
    char *arguments[] = {program,
                         "bench",
                         "--quiet",
                         "--json",
                         "--repetitions=5",
                         "--min-time=0.001",
                         "--filter",
                         (char *)alternation->filter,
                         alternation->tier ? "--isa" : NULL,
                         (char *)alternation->tier,
                         NULL};
    *record = (struct record){0};
    char *text = process_output(arguments, NULL, error);
    if (!text)
        return false;
    bool loaded = record_from_json(json_loads(text, 0, NULL), record, error);
    free(text);
    return loaded || FAIL_WITHIN(error, "the output of %s", program);
}

/* Keeps each benchmark's first row, which has its facts, with the time of its fastest. */
static void keep_round(json_t *kept, const struct record *record, size_t round) {
    const json_t *rows = json_object_get(record->json, "benchmarks");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *name = json_string_value(json_object_get(row, "name"));
        const struct measurement *measurement = name ? record_find(record, "%s", name) : NULL;
        if (!measurement || !json_object_get(row, "hdlab"))
            continue;
        double fastest = INFINITY;
        for (size_t r = 0; r < measurement->count; r++)
            fastest = fmin(fastest, measurement->times[r]);
        json_object_set_new(row, "real_time", json_real(fastest));
        json_object_set_new(row, "repetition_index", json_integer((json_int_t)round));
        json_array_append(json_object_get(kept, "benchmarks"), row);
    }
    json_object_set(kept, "context", json_object_get(record->json, "context"));
}

bool alternate(const struct alternation *alternation, struct record records[2],
               struct error *error) {
    json_t *kept[] = {json_pack("{s[]}", "benchmarks"), json_pack("{s[]}", "benchmarks")};
    size_t turns = 2 * alternation->rounds;
    struct progress progress = progress_start("turns", (double)turns, alternation->quiet);
    bool ok = true;
    for (size_t turn = 0; ok && turn < turns; turn++) {
        size_t side = (turn + 1) / 2 % 2; /* A B B A: neither build always goes first. */
        struct record record;
        ok = run_once(alternation, alternation->programs[side], &record, error);
        if (ok)
            keep_round(kept[side], &record, turn / 2);
        record_free(&record);
        progress_update(&progress, (double)turn + 1, NULL);
    }
    progress_end(&progress);
    double mark = clock_seconds();
    for (size_t side = 0; side < 2; side++) {
        json_object_set_new(json_object_get(kept[side], "context"), "alternation",
                            json_sprintf("%.9f", mark));
        records[side] = (struct record){.json = kept[side]};
        ok = ok && record_from_json(kept[side], &records[side], error);
    }
    return ok;
}
