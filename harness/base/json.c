#include "base/json.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *value_at(const json_t *object, const char *path) {
    for (;;) {
        size_t length = strcspn(path, ".");
        json_t *value = json_object_getn(object, path, length);
        if (!path[length])
            return value;
        object = value;
        path += length + 1;
    }
}

double real_at(const json_t *object, const char *path) {
    return real_or_nan(value_at(object, path));
}

const char *string_at(const json_t *object, const char *path) {
    const char *text = json_string_value(value_at(object, path));
    return text ? text : "";
}

json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

double real_or_nan(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *value_read(const char *path, struct error *error) {
    size_t size;
    char *text = file_read(path, &size, error);
    if (!text)
        return NULL;
    json_error_t cause;
    json_t *value = json_loadb(text, size, 0, &cause);
    free(text);
    if (!value)
        error_set(error, "%s:%d: not valid JSON: %s", path, cause.line, cause.text);
    return value;
}

json_t *object_read(const char *path, struct error *error) {
    json_t *value = value_read(path, error);
    if (!value || json_is_object(value))
        return value;
    error_set(error, "%s: not a JSON object", path);
    json_decref(value);
    return NULL;
}

bool object_write(const char *path, const json_t *value, size_t flags, struct error *error) {
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    if (json_dumpf(value, output.stream, flags) != 0 && !ferror(output.stream)) {
        output_discard(&output);
        return FAIL(error, "%s: out of memory", path);
    }
    fputc('\n', output.stream);
    return output_commit(&output, error);
}
