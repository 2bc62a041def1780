#include "run/area.h"

#include "base/file.h"
#include "run/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool area_is_key(const char *text) {
    size_t length = sizeof(struct digest) - 1;
    return strlen(text) == length && strspn(text, "0123456789abcdef") == length;
}

static struct area_path path_of(const char *folder, const char *key, const char *ending) {
    struct area_path path;
    snprintf(path.text, sizeof path.text, "%s/%.64s%s", folder, key, ending);
    return path;
}

struct area_path area_job(const char *key) {
    return path_of("jobs", key, ".json");
}

struct area_path area_input(const char *digest) {
    return path_of("inputs", digest, "");
}

struct area_path area_private(const char *key) {
    return path_of("private", key, "/");
}

struct area_path area_result(const char *key) {
    return path_of("results", key, ".json");
}

bool area_write(const char *path, const json_t *value, struct error *error) {
    struct output output;
    if (!tree_make_parents(path, error) || !output_open(&output, path, error))
        return false;
    json_dumpf(value, output.stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    fputc('\n', output.stream);
    return output_commit(&output, error);
}

bool result_is_whole(const json_t *result) {
    const char *output = member_text(result, "output");
    return member_number(result, "version") == AREA_VERSION &&
           area_is_key(member_text(result, "key")) &&
           strcmp(digest_of(output, strlen(output)).hex, member_text(result, "sha256")) == 0;
}

json_t *area_load_result(const char *key) {
    struct error ignored;
    json_t *result = value_read(area_result(key).text, &ignored);
    if (result_is_whole(result) && strcmp(member_text(result, "key"), key) == 0)
        return result;
    json_decref(result);
    return NULL;
}

const char *words_take(struct words *words) {
    if (words->next >= words->end)
        return NULL;
    const char *word = words->next;
    words->next += strlen(word) + 1;
    return word;
}

static int hash_piece(const char *piece, size_t size, void *hash) {
    sha256_update(hash, size, (const uint8_t *)piece);
    return 0;
}

struct digest digest_of_json(const json_t *value) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    json_dump_callback(value, hash_piece, &hash,
                       JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY | JSON_REAL_PRECISION(17));
    return digest_finish(&hash);
}

const char *member_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

double member_number(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}
