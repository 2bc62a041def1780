/* Runs one job on this host, and measures it. */
#include "base/file.h"
#include "base/machine.h"
#include "base/memory.h"
#include "run/area.h"
#include "run/code.h"
#include "run/jobs.h"
#include "run/measure.h"
#include "run/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static bool link_input(const char *folder, const char *name, const char *digest,
                       struct error *error) {
    char *link = format_string(error, "%s%s", folder, name);
    char *target = format_string(error, "../../%s", area_input(digest).text);
    bool ok = link && target &&
              (symlink(target, link) == 0 || errno == EEXIST ||
               FAIL(error, "cannot make %s: %s", link, strerror(errno)));
    free(link);
    free(target);
    return ok;
}

static bool link_inputs(const json_t *job, const char *folder, struct error *error) {
    const char *name;
    json_t *digest;
    json_object_foreach(json_object_get(job, "inputs"), name, digest) {
        if (!link_input(folder, name, json_string_value(digest), error))
            return false;
    }
    return true;
}

/* A result is filed under its inputs' digests, so they must have held until it was made. */
static bool inputs_are_unchanged(const json_t *job, struct error *error) {
    const char *name;
    json_t *expected;
    json_object_foreach(json_object_get(job, "inputs"), name, expected) {
        struct digest actual;
        if (!tree_digest(area_input(json_string_value(expected)).text, &actual, error))
            return false;
        if (strcmp(actual.hex, json_string_value(expected)) != 0)
            return FAIL(error, "its input %s changed while the run was under way", name);
    }
    return true;
}

static bool runs(const json_t *job, const char *program) {
    const char *first = json_string_value(json_array_get(json_object_get(job, "command"), 0));
    return first && strcmp(first, program) == 0;
}

/* Does the runner tell this job its tier and threads? */
static bool is_steered(const json_t *job) {
    return runs(job, "hdlab") && !json_object_get(job, "bare");
}

static json_t *command_line(const json_t *job, const struct share *share) {
    json_t *words = json_deep_copy(json_object_get(job, "command"));
    const char *python = getenv("HDLAB_PYTHON");
    if (runs(job, "hdlab"))
        json_array_set_new(words, 0, json_string_nocheck(share->program));
    if (runs(job, "python"))
        json_array_set_new(words, 0, json_string_nocheck(python ? python : "/usr/bin/python3"));
    if (is_steered(job)) {
        json_array_append_new(words, json_sprintf("--isa=%s", share->compute.kernels->name));
        json_array_append_new(words, json_sprintf("--threads=%d", share->compute.threads));
    }
    if (runs(job, "hdlab") && share->quiet)
        json_array_append_new(words, json_string("--quiet"));
    if (json_object_get(job, "store"))
        json_array_append_new(words, json_sprintf("--memory=%zu", share->compute.memory));
    return words;
}

/* Numerical libraries would otherwise start a thread for every core. */
static void limit_library_threads(int threads) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("OMP_NUM_THREADS", count, 1);
    setenv("OPENBLAS_NUM_THREADS", count, 1);
}

static double time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool add_output(json_t *result, const char *path, struct error *error) {
    size_t size;
    char *text = file_read(path, &size, error);
    bool ok =
        text &&
        ((strlen(text) == size && json_object_set_new(result, "output", json_string(text)) == 0) ||
         FAIL(error, "its output is not UTF-8 text"));
    if (ok)
        json_object_set_new(result, "sha256", json_string(digest_of(text, size).hex));
    free(text);
    return ok;
}

/* The same for every job of a host, whatever its share. */
static json_t *describe_host(struct error *error) {
    struct compute whole = compute_default();
    whole.memory = usable_memory();
    json_t *machine = machine_describe(&whole, error);
    json_object_del(machine, "placements");
    return machine;
}

static bool execute(const json_t *job, const struct share *share, const char *folder,
                    const char *output, json_t *result, struct error *error) {
    bool resumed = access(output, F_OK) == 0;
    double started = time_of_day();
    if (!runs(job, "hdlab"))
        limit_library_threads(share->compute.threads);
    json_t *words = command_line(job, share);
    struct usage usage;
    bool ok = run_measured(words, folder, output, &usage, error);
    json_decref(words);
    if (!ok || !inputs_are_unchanged(job, error) || !add_output(result, output, error))
        return false;
    json_t *machine = describe_host(error);
    if (!machine)
        return false;
    bool pinned = share->placement &&
                  json_is_true(json_object_get(json_object_get(machine, "topology"), "can_pin"));
    json_object_update_new(
        result, json_pack("{sf sf sI sb si ss* ss so*}", "started", started, "seconds",
                          usage.seconds, "peak_bytes", (json_int_t)usage.peak_bytes, "resumed",
                          resumed, "threads", share->compute.threads, "isa",
                          is_steered(job) ? share->compute.kernels->name : NULL, "placement",
                          pinned ? share->placement : "unpinned", "machine", machine));
    return true;
}

static json_t *produce(const char *key, const json_t *job, const struct share *share,
                       struct error *error) {
    struct area_path folder = area_private(key);
    char *output = format_string(error, "%s.output", folder.text);
    json_t *result = json_pack("{si ss}", "version", AREA_VERSION, "key", key);
    bool ok = output && link_inputs(job, folder.text, error) &&
              execute(job, share, folder.text, output, result, error) &&
              area_write(area_result(key).text, result, error);
    free(output);
    /* What a job keeps for resuming is worthless if it may have come from other input. */
    struct error ignored;
    if (ok || !inputs_are_unchanged(job, &ignored))
        tree_remove(folder.text);
    if (ok)
        return result;
    json_decref(result);
    return NULL;
}

/* A job can outlive the run that started it. The lock makes the next run wait for its result. */
static json_t *produce_once(const char *key, const json_t *job, const struct share *share,
                            struct error *error) {
    int lock = open(area_job(key).text, O_RDWR);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    json_t *result = area_load_result(key);
    if (!result && tree_make_parents(area_private(key).text, error))
        result = produce(key, job, share, error);
    if (lock >= 0)
        close(lock);
    return result;
}

json_t *jobs_run(const char *key, const struct share *share) {
    struct error error;
    json_t *job = value_read(area_job(key).text, &error), *result = NULL;
    if (job && strcmp(member_text(job, "source"), source_digest) != 0)
        error_set(&error, "hdlab was rebuilt from other code while the run was under way");
    else if (job)
        result = produce_once(key, job, share, &error);
    json_decref(job);
    if (result)
        return result;
    json_t *reason = json_string(error.message);
    return json_pack("{ss so}", "key", key, "failure", reason ? reason : json_string("it failed"));
}
