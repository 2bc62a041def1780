/* What every test program includes: cmocka, and ways to run the real binary in a scratch folder.
 * Tests start in the checkout's root. $HDLAB_BUILD names the build folder (default: build). */
#ifndef HDLAB_TESTS_SUPPORT_TESTING_H
#define HDLAB_TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "base/error.h"
#include "base/memory.h"

/* Fails the test, with the error's message, unless the call succeeds. */
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_test("%s: %s", #call, (error).message);                                           \
    } while (0)

_Noreturn void fail_test(const char *format, ...) __attribute__((format(printf, 1, 2)));
void assert_contains(const char *text, const char *part);
void assert_near(double actual, double expected, double tolerance);

/* What a command did. The texts last until the program ends. */
struct outcome {
    int status; /* 128 plus the signal's number, if one ended it */
    const char *out, *err;
};

/* Runs a shell command in the scratch folder, with the build folder first on PATH, and $ROOT and
 * $HDLAB_BUILD set to the full paths of the checkout and the build folder. */
struct outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, for a command that must succeed. They return its output, as text or parsed. */
const char *shell_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *shell_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The full path of a file in this program's scratch folder, which is removed at exit. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);

/* Skips the test unless the shell command succeeds. */
void skip_unless(const char *command);

/* The folder of a prepared data set. Skips the test if no local copy can be had. */
const char *dataset_or_skip(const char *name);

#endif
