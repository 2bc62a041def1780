/* JSON values that may lack what is asked of them, and JSON files. */
#ifndef HDLAB_BASE_JSON_H
#define HDLAB_BASE_JSON_H

#include "base/error.h"

#include <jansson.h>

/* The value at a path such as "best.reward", or NULL; as a number, or NAN; as text, or "". */
json_t *value_at(const json_t *object, const char *path);
double real_at(const json_t *object, const char *path);
const char *string_at(const json_t *object, const char *path);

/* A number, or null for one that is not finite. */
json_t *real_or_null(double value);

/* The number, or NAN for anything else. */
double real_or_nan(const json_t *value);

/* Read a file that holds JSON, and one that must hold an object. They return new references. */
json_t *value_read(const char *path, struct error *error);
json_t *object_read(const char *path, struct error *error);

/* Writes a value atomically, with the flags of json_dumpf(). */
bool object_write(const char *path, const json_t *value, size_t flags, struct error *error);

#endif
