/* From declared jobs to keys, and which of them still lack a result. */
#include "base/memory.h"
#include "base/version.h"
#include "run/area.h"
#include "run/code.h"
#include "run/jobs.h"
#include "run/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

enum { DEFAULT_NEEDS_MIB = 256 };

struct plan {
    const char *conditions;
    json_t *digests; /* by path, so that each input is read once */
    json_t *batch;   /* by output */
};

static bool put_text(json_t *container, const char *name, const char *text, struct error *error) {
    json_t *value = json_string(text);
    int status = name ? json_object_set_new(container, name, value)
                      : json_array_append_new(container, value);
    return status == 0 || FAIL(error, "'%s' is not UTF-8", value ? name : text);
}

static const char *admit_input(struct plan *plan, const char *path, struct error *error) {
    if (!json_object_get(plan->digests, path)) {
        struct digest digest;
        if (!tree_digest(path, &digest, error))
            return NULL;
        struct area_path link = area_input(digest.hex);
        if (!tree_make_parents(link.text, error))
            return NULL;
        unlink(link.text);
        if (symlink(path, link.text) != 0) {
            error_set(error, "cannot link to %s: %s", path, strerror(errno));
            return NULL;
        }
        json_object_set_new_nocheck(plan->digests, path, json_string(digest.hex));
    }
    return member_text(plan->digests, path);
}

/* `data` is where the input is also listed for the card, or NULL. */
static bool add_input(struct plan *plan, json_t *job, json_t *data, const char *text,
                      struct error *error) {
    size_t length = strcspn(text, "=/");
    if (length == 0 || text[0] == '.' || strncmp(text + length, "=/", 2) != 0)
        return FAIL(error, "--in takes NAME=/full/path, not '%s'", text);
    char *name = format_string(error, "%.*s", (int)length, text);
    const char *digest = name ? admit_input(plan, text + length + 1, error) : NULL;
    bool ok = digest && put_text(json_object_get(job, "inputs"), name, digest, error) &&
              (!data || put_text(data, name, digest, error));
    free(name);
    return ok;
}

static bool put_count(json_t *object, const char *name, const char *text, struct error *error) {
    if (!*text || strlen(text) > 9 || text[strspn(text, "0123456789")])
        return FAIL(error, "--%s takes a whole number, not '%s'", name, text);
    json_object_set_new(object, name, json_integer(strtol(text, NULL, 10)));
    return true;
}

/* What decides the result goes into `job`; where and how it may run goes into `entry`. */
static bool read_option(struct plan *plan, const char *option, struct words *words, json_t *job,
                        json_t *entry, struct error *error) {
    if (strcmp(option, "--wide") == 0)
        return json_object_set_new(entry, "wide", json_true()) == 0;
    if (strcmp(option, "--here") == 0)
        return put_count(entry, "on", "0", error);
    if (strcmp(option, "--store") == 0 || strcmp(option, "--bare") == 0)
        return json_object_set_new(job, option + 2, json_true()) == 0;
    const char *value = words_take(words);
    if (value && strcmp(option, "--in") == 0)
        return add_input(plan, job, NULL, value, error);
    if (value && strcmp(option, "--data") == 0)
        return add_input(plan, job, json_object_get(entry, "data"), value, error);
    if (value && strcmp(option, "--key") == 0)
        return put_text(json_object_get(job, "depends"), NULL, value, error);
    if (value && (strcmp(option, "--needs") == 0 || strcmp(option, "--on") == 0))
        return put_count(entry, option + 2, value, error);
    return FAIL(error, "'%s' is no option of a job, or lacks its value", option);
}

static bool read_job(struct plan *plan, struct words *words, json_t *job, json_t *entry,
                     struct error *error) {
    const char *word;
    while ((word = words_take(words)) && strcmp(word, "--") != 0) {
        if (!read_option(plan, word, words, job, entry, error))
            return false;
    }
    json_t *command = json_object_get(job, "command");
    while ((word = words_take(words))) {
        if (!put_text(command, NULL, word, error))
            return false;
    }
    return json_array_size(command) > 0 || FAIL(error, "no command follows --");
}

static bool add_job(struct plan *plan, struct words words, struct error *error) {
    const char *output = words_take(&words);
    if (!output || !*output || strchr("./", *output) || strstr(output, "/."))
        return FAIL(error, "a job's output must be a plain path inside the run, not '%s'",
                    output ? output : "");
    if (json_object_get(plan->batch, output))
        return FAIL(error, "two jobs write %s", output);
    json_t *job = json_pack("{si ss ss ss ss ss s{} s[] s[]}", "version", AREA_VERSION, "source",
                            source_digest, "flags", flags_digest, "compiler", build_facts.compiler,
                            "unicode", utf8proc_version(), "conditions", plan->conditions, "inputs",
                            "depends", "command");
    json_t *entry = json_pack("{si s{}}", "needs", DEFAULT_NEEDS_MIB, "data");
    bool ok = read_job(plan, &words, job, entry, error);
    if (ok) {
        struct digest key = digest_of_json(job);
        struct area_path path = area_job(key.hex);
        json_object_set_new(entry, "key", json_string(key.hex));
        json_object_set(entry, "job", job);
        ok = (json_object_set(plan->batch, output, entry) == 0 || FAIL(error, "not UTF-8")) &&
             (access(path.text, F_OK) == 0 || area_write(path.text, job, error));
    }
    json_decref(job);
    json_decref(entry);
    return ok || FAIL_WITHIN(error, "job %s", output);
}

static bool add_jobs(struct plan *plan, struct words all, struct error *error) {
    for (const char *count; (count = words_take(&all));) {
        const char *first = all.next;
        for (long left = strtol(count, NULL, 10); left > 0; left--) {
            if (!words_take(&all))
                return FAIL(error, "the list of jobs is cut short");
        }
        if (!add_job(plan, (struct words){first, all.next}, error))
            return false;
    }
    return true;
}

bool jobs_plan(const char *declarations, size_t size, const char *conditions, struct error *error) {
    struct plan plan = {conditions, json_object(), json_object()};
    bool ok = add_jobs(&plan, (struct words){declarations, declarations + size}, error) &&
              area_write("batch.json", plan.batch, error);
    json_decref(plan.digests);
    json_decref(plan.batch);
    return ok;
}

static void print_entry(FILE *stream, const json_t *entry) {
    if (json_object_get(entry, "on"))
        fprintf(stream, "%.0f", member_number(entry, "on"));
    else
        fputs("any", stream);
    fprintf(stream, " %d %.0f %s", json_is_true(json_object_get(entry, "wide")),
            member_number(entry, "needs"), member_text(entry, "key"));
    const char *name;
    json_t *digest;
    json_object_foreach(json_object_get(json_object_get(entry, "job"), "inputs"), name, digest)
        fprintf(stream, " %s", json_string_value(digest));
    fputc('\n', stream);
}

bool jobs_print_pending(FILE *stream, struct error *error) {
    json_t *batch = value_read("batch.json", error), *entry;
    if (!batch)
        return false;
    json_t *seen = json_object();
    const char *output;
    json_object_foreach(batch, output, entry) {
        const char *key = member_text(entry, "key");
        if (json_object_get(seen, key))
            continue;
        json_object_set_new(seen, key, json_true());
        json_t *result = area_load_result(key);
        if (!result)
            print_entry(stream, entry);
        json_decref(result);
    }
    json_decref(seen);
    json_decref(batch);
    return true;
}
