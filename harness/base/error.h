/* Failures travel as text. A function that can fail returns false (or NULL) and fills an error. */
#ifndef HDLAB_BASE_ERROR_H
#define HDLAB_BASE_ERROR_H

#include <stdbool.h>

struct error {
    char message[1024];
};

void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts context, such as a file and line, and ": " before the message already there. */
void error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These are false, for `return FAIL(error, ...)`. As macros, static analysis can see that. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_WITHIN(...) (error_prefix(__VA_ARGS__), false)

#endif
