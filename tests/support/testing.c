#include "support/testing.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char *scratch_folder;

/* Holds what tests are lent, so that they need not release it. */
static json_t *lent;

static json_t *lend(json_t *value) {
    if (!lent)
        lent = json_array();
    json_array_append_new(lent, value);
    return value;
}

static const char *lend_text(char *text) {
    assert_non_null(text);
    json_t *copy = json_string_nocheck(text);
    free(text);
    return json_string_value(lend(copy));
}

void fail_test(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_test("'%s' is not in:\n%s", part, text);
}

void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_test("%.17g is not within %g of %.17g", actual, tolerance, expected);
}

static void remove_scratch(void) {
    if (system("rm -rf \"$SCRATCH\"") != 0)
        print_error("cannot remove %s\n", scratch_folder);
}

static void export_path(const char *name, const char *path) {
    setenv(name, lend_text(realpath(path, NULL)), 1);
}

const char *scratch_path(const char *name) {
    struct error error;
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR"), *build = getenv("HDLAB_BUILD");
        scratch_folder = format_string(&error, "%s/hdlab-test-XXXXXX", parent ? parent : "/tmp");
        assert_ok(scratch_folder && mkdtemp(scratch_folder), error);
        export_path("SCRATCH", scratch_folder);
        export_path("ROOT", ".");
        export_path("HDLAB_BUILD", build ? build : "build");
        atexit(remove_scratch);
    }
    return lend_text(format_string(&error, "%s/%s", scratch_folder, name));
}

const char *scratch_write(const char *name, const char *text) {
    struct error error;
    const char *path = scratch_path(name);
    assert_ok(file_write(path, text, strlen(text), &error), error);
    return path;
}

static struct outcome run_shell(bool must_succeed, const char *format, va_list arguments) {
    struct error error;
    const char *out = scratch_path(".out"), *err = scratch_path(".err");
    char *text;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    const char *command = lend_text(text);
    int status = system(lend_text(format_string(
        &error, "cd \"$SCRATCH\" && PATH=\"$HDLAB_BUILD:$PATH\" && (%s\n) >.out 2>.err </dev/null",
        command)));
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                              lend_text(file_read(out, NULL, &error)),
                              lend_text(file_read(err, NULL, &error))};
    if (must_succeed && outcome.status != 0)
        fail_test("status %d from: %s\n%s%s", outcome.status, command, outcome.err, outcome.out);
    return outcome;
}

struct outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct outcome outcome = run_shell(false, format, arguments);
    va_end(arguments);
    return outcome;
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct outcome outcome = run_shell(true, format, arguments);
    va_end(arguments);
    return outcome.out;
}

json_t *shell_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct outcome outcome = run_shell(true, format, arguments);
    va_end(arguments);
    json_error_t problem;
    json_t *value = json_loads(outcome.out, 0, &problem);
    if (!value)
        fail_test("not JSON (%s):\n%s", problem.text, outcome.out);
    return lend(value);
}

void skip_unless(const char *command) {
    if (shell("%s", command).status != 0) {
        print_message("skipped, because this failed: %s\n", command);
        skip();
    }
}

const char *dataset_or_skip(const char *name) {
    struct outcome fetch = shell("\"$ROOT/datasets/fetch.sh\" --offline %s", name);
    if (fetch.status != 0) {
        print_message("skipped, because there is no local copy of %s\n", name);
        skip();
    }
    return lend_text(strndup(fetch.out, strcspn(fetch.out, "\n")));
}
