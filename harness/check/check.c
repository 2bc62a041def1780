#include "check/check.h"

#include "base/memory.h"
#include "check/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct case_runner *const runners[] = {
    [CASE_MODEL] = &model_runner, [CASE_SEARCH] = &search_runner, [CASE_GRAPH] = &graph_runner};

const char *status_name(enum status status) {
    static const char *const names[] = {"passed", "skipped", "failed", "error"};
    return names[status];
}

/* A message may quote a file's bytes, or be cut inside a character; JSON and XML need UTF-8. */
static void add_message(json_t *notes, struct error message) {
    if (json_array_append_new(notes, json_string(message.message)) == 0)
        return;
    for (char *c = message.message; *c; c++)
        *c = *c & 0x80 ? '?' : *c;
    json_array_append_new(notes, json_string(message.message));
}

static double tolerance_of(const struct check_case *c, const char *key) {
    return json_number_value(json_is_object(c->tolerance) ? json_object_get(c->tolerance, key)
                                                          : c->tolerance);
}

static void compare_exact(const char *key, const json_t *expected, const json_t *actual,
                          json_t *notes) {
    if (json_equal(expected, actual))
        return;
    char *was = json_dumps(expected, JSON_ENCODE_ANY), *is = json_dumps(actual, JSON_ENCODE_ANY);
    const char *hint = strcmp(key, "samples") == 0 ? " (the data, or how it is read, changed)" : "";
    json_array_append_new(notes, json_sprintf("%s: %s, was %s%s", key, is ? is : "not measured",
                                              was ? was : "not recorded", hint));
    free(was);
    free(is);
}

static void compare_metric(const char *key, double expected, double actual, double tolerance,
                           json_t *notes) {
    /* 0.95 - 0.94 is a little over 0.01 in binary; a tolerance means its decimal value. */
    if (fabs(actual - expected) > tolerance * (1 + 1e-9))
        json_array_append_new(notes, json_sprintf("%s: %.10g, was %.10g (%+.3g; tolerance %g)", key,
                                                  actual, expected, actual - expected, tolerance));
}

/* Adds a note for each figure that moved, or that only one side has. */
static void compare(const struct check_case *c, json_t *figures, json_t *notes) {
    if (json_object_size(c->expect) == 0) {
        json_array_append_new(notes, json_string("nothing is recorded yet: run with --update"));
        return;
    }
    const char *key;
    json_t *value;
    json_object_foreach(figures, key, value) {
        const json_t *expected = json_object_get(c->expect, key);
        if (json_is_real(value) && json_is_number(expected))
            compare_metric(key, json_number_value(expected), json_real_value(value),
                           tolerance_of(c, key), notes);
        else if (json_is_real(value) || c->exact)
            compare_exact(key, expected, value, notes);
    }
    json_object_foreach(c->expect, key, value) {
        if (!json_object_get(figures, key))
            compare_exact(key, value, NULL, notes);
    }
    json_object_foreach(c->tolerance, key, value) {
        if (!json_is_real(json_object_get(figures, key)))
            json_array_append_new(notes,
                                  json_sprintf("%s has a tolerance, but is no metric here", key));
    }
}

/* Notes what changes, and then makes the figures the case's own. */
static void record(struct check_case *c, json_t *figures, json_t *notes) {
    if (json_object_size(c->expect) > 0)
        compare(c, figures, notes);
    else
        json_array_append_new(notes, json_string("recorded for the first time"));
    c->expect = json_object();
    const char *key;
    json_t *value;
    json_object_foreach(figures, key, value) {
        if (json_is_real(value) || c->exact)
            json_object_set(c->expect, key, value);
    }
    json_object_set_new(c->entry, "expect", c->expect);
}

/* One case, as it goes through the tiers. */
struct rerun {
    struct check_case *c;
    void *input;
    enum status loaded; /* STATUS_PASSED if the input is there; else `problem` says why not */
    struct error problem;
    json_t *first_figures;
    const char *first_tier;
};

static enum status load(const struct check *check, struct rerun *rerun) {
    const struct check_case *c = rerun->c;
    struct error *problem = &rerun->problem;
    bool absent;
    char *data = baseline_locate(check->baseline, c->data, &absent, problem);
    char *test =
        data && c->test ? baseline_locate(check->baseline, c->test, &absent, problem) : NULL;
    bool ok =
        data && (test || !c->test) && runners[c->kind]->load(c, data, test, rerun->input, problem);
    free(data);
    free(test);
    if (ok)
        return STATUS_PASSED;
    return absent && c->optional && !check->no_skip ? STATUS_SKIPPED : STATUS_ERROR;
}

static enum status judge(const struct check *check, struct rerun *rerun,
                         const struct compute *compute, json_t *notes) {
    json_t *figures = NULL;
    if (rerun->loaded == STATUS_PASSED)
        figures = runners[rerun->c->kind]->run(rerun->input, compute, &rerun->problem);
    if (!figures) {
        add_message(notes, rerun->problem);
        return rerun->loaded == STATUS_PASSED ? STATUS_ERROR : rerun->loaded;
    }
    if (!rerun->first_figures) {
        rerun->first_figures = json_incref(figures);
        rerun->first_tier = compute->kernels->name;
    }
    bool recording = check->update && figures == rerun->first_figures;
    if (recording)
        record(rerun->c, figures, notes);
    else
        compare(rerun->c, figures, notes);
    /* No tolerance excuses this: the tiers promise the same bits. */
    if (!json_equal(figures, rerun->first_figures))
        json_array_append_new(notes,
                              json_sprintf("the figures differ from %s's", rerun->first_tier));
    json_decref(figures);
    return recording || json_array_size(notes) == 0 ? STATUS_PASSED : STATUS_FAILED;
}

bool check_case(struct check *check, struct check_case *c, struct error *error) {
    struct rerun rerun = {.c = c, .input = allocate(1, runners[c->kind]->input_size, error)};
    if (!rerun.input)
        return false;
    rerun.loaded = load(check, &rerun);
    bool ok = true;
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (check->every_tier ? tier_missing_feature(tier) != NULL
                              : tier->kernels != check->compute.kernels)
            continue;
        ok = grow(&check->verdicts, &check->capacity, check->count + 1, sizeof(struct verdict),
                  error);
        if (!ok)
            break;
        struct compute compute = check->compute;
        compute.kernels = tier->kernels;
        struct verdict verdict = {c->name, tier->name, .notes = json_array()};
        double start = clock_seconds();
        verdict.status = judge(check, &rerun, &compute, verdict.notes);
        verdict.seconds = clock_seconds() - start;
        check->totals[verdict.status]++;
        check->verdicts[check->count++] = verdict;
    }
    json_decref(rerun.first_figures);
    runners[c->kind]->release(rerun.input);
    free(rerun.input);
    return ok;
}

void check_free(struct check *check) {
    for (size_t v = 0; v < check->count; v++)
        json_decref(check->verdicts[v].notes);
    free(check->verdicts);
    check->verdicts = NULL;
    check->count = check->capacity = 0;
}
