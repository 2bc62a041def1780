/* The outputs in a run's folder, and the ledger that says how each was made. */
#include "base/file.h"
#include "base/memory.h"
#include "run/area.h"
#include "run/jobs.h"
#include "run/tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char ledger_name[] = "ledger.json";

json_t *ledger_read(const char *area, struct error *error) {
    char *path = format_string(error, "%s/%s", area, ledger_name);
    json_t *ledger = NULL;
    if (path)
        ledger = access(path, F_OK) == 0 ? value_read(path, error) : json_array();
    free(path);
    return ledger;
}

/* What must be the same when the job runs again: all of its output but the member "timing". */
static struct digest repeatable_digest(const char *output) {
    json_t *value = json_loads(output, 0, NULL);
    json_object_del(value, "timing");
    struct digest digest = value ? digest_of_json(value) : digest_of(output, strlen(output));
    json_decref(value);
    return digest;
}

static json_t *load_finished(const char *output, const json_t *entry, struct error *error) {
    json_t *result = area_load_result(member_text(entry, "key"));
    if (!result)
        error_set(error, "the job for %s has no result", output);
    return result;
}

static bool enter_job(json_t *jobs, const char *output, const json_t *entry, struct error *error) {
    json_t *record = load_finished(output, entry, error);
    if (!record)
        return false;
    const json_t *job = json_object_get(entry, "job");
    /* A bare job is a benchmark, whose output is all timings. */
    if (!json_object_get(job, "bare"))
        json_object_set_new(record, "result",
                            json_string(repeatable_digest(member_text(record, "output")).hex));
    json_object_set_new(record, "output", json_string(output));
    json_object_set(record, "command", json_object_get(job, "command"));
    json_object_set(record, "data", json_object_get(entry, "data"));
    json_array_append_new(jobs, record);
    return true;
}

static bool write_output(const char *output, const json_t *entry, struct error *error) {
    json_t *result = load_finished(output, entry, error);
    const char *text = member_text(result, "output");
    char *path = result ? format_string(error, "../%s", output) : NULL;
    bool ok = path && tree_make_parents(path, error) && file_write(path, text, strlen(text), error);
    free(path);
    json_decref(result);
    return ok;
}

/* The ledger is written first, so that no output can be there without its entry. */
static bool publish(json_t *batch, json_t *ledger, const char *stage, struct error *error) {
    json_t *jobs = json_array(), *entry;
    if (json_array_append_new(ledger, json_pack("{ss so}", "stage", stage, "jobs", jobs)) != 0)
        return FAIL(error, "the name of a stage must be UTF-8");
    const char *output;
    json_object_foreach(batch, output, entry) {
        if (!enter_job(jobs, output, entry, error))
            return false;
    }
    if (!area_write(ledger_name, ledger, error))
        return false;
    json_object_foreach(batch, output, entry) {
        if (!write_output(output, entry, error))
            return false;
    }
    return true;
}

bool jobs_publish(const char *stage, struct error *error) {
    json_t *batch = value_read("batch.json", error);
    json_t *ledger = batch ? ledger_read(".", error) : NULL;
    bool ok = ledger && publish(batch, ledger, stage, error);
    json_decref(batch);
    json_decref(ledger);
    return ok;
}

static bool remove_output(const char *output, struct error *error) {
    char *path = format_string(error, "../%s", output);
    if (!path)
        return false;
    unlink(path);
    /* Then each folder that this leaves empty. */
    for (char *slash; (slash = strrchr(path, '/')) && slash > path + 2;) {
        *slash = '\0';
        rmdir(path);
    }
    free(path);
    return true;
}

bool jobs_withdraw(struct error *error) {
    json_t *ledger = ledger_read(".", error), *batch, *job;
    bool ok = ledger != NULL;
    size_t i, j;
    json_array_foreach(ledger, i, batch) {
        json_array_foreach(json_object_get(batch, "jobs"), j, job) ok =
            ok && remove_output(member_text(job, "output"), error);
    }
    if (ok)
        unlink(ledger_name);
    json_decref(ledger);
    return ok;
}
