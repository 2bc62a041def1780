/* Takes in results as GNU Parallel passes them on, from whichever host. */
#include "base/progress.h"
#include "run/area.h"
#include "run/jobs.h"

#include <stdlib.h>

static json_t *outputs_by_key(struct error *error) {
    json_t *batch = value_read("batch.json", error), *entry;
    if (!batch)
        return NULL;
    json_t *outputs = json_object();
    const char *output;
    json_object_foreach(batch, output, entry)
        json_object_set_new(outputs, member_text(entry, "key"), json_string(output));
    json_decref(batch);
    return outputs;
}

/* A job that ran on this machine has stored its own result. */
static bool keep(const json_t *result, struct error *error) {
    const char *key = member_text(result, "key");
    json_t *stored = area_load_result(key);
    bool ok = stored || area_write(area_result(key).text, result, error);
    json_decref(stored);
    return ok;
}

bool jobs_collect(FILE *stream, FILE *log, struct progress *progress, size_t *failures,
                  struct error *error) {
    json_t *outputs = outputs_by_key(error);
    bool ok = outputs != NULL;
    char *line = NULL;
    size_t capacity = 0, done = 0;
    *failures = 0;
    while (ok && getline(&line, &capacity, stream) >= 0) {
        json_t *result = json_loads(line, 0, NULL);
        const char *output = member_text(outputs, member_text(result, "key"));
        if (*output && result_is_whole(result)) {
            ok = keep(result, error);
            progress_update(progress, (double)++done, NULL);
        } else if (*output && json_object_get(result, "failure")) {
            fprintf(log, "hdlab: the job for %s failed: %s\n", output,
                    member_text(result, "failure"));
            ++*failures;
        }
        json_decref(result);
    }
    free(line);
    json_decref(outputs);
    return ok;
}
