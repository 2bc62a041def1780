#include "search/searching.h"

#include <string.h>

json_t *member(json_t *value, const char *path) {
    for (const char *key = path; value; key++) {
        size_t length = strcspn(key, ".");
        value = json_object_getn(value, key, length);
        key += length;
        if (value && !*key)
            return value;
    }
    fail_test("there is no %s", path);
}

double number_at(json_t *value, const char *path) {
    assert_true(json_is_number(member(value, path)));
    return json_number_value(member(value, path));
}

const char *text_at(json_t *value, const char *path) {
    assert_true(json_is_string(member(value, path)));
    return json_string_value(member(value, path));
}

void assert_same_search(json_t *a, json_t *b) {
    assert_int_equal(json_object_size(a), json_object_size(b));
    const char *key;
    json_t *value;
    json_object_foreach(a, key, value) {
        if (strcmp(key, "timing") != 0 && !json_equal(value, member(b, key)))
            fail_test("the searches differ in %s", key);
    }
}

void assert_refused(const char *command, const char *cause) {
    struct outcome outcome = shell("%s", command);
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, 2);
}
