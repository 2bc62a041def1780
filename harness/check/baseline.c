#include "check/baseline.h"

#include "base/file.h"
#include "base/memory.h"
#include "data/classes.h"
#include "search/search.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FORMAT "hdlab-baseline"
enum { VERSION = 1 };

static const char *const kind_names[] = {"model", "search", "graph"};
enum { MODEL = 1 << CASE_MODEL, SEARCH = 1 << CASE_SEARCH, GRAPH = 1 << CASE_GRAPH };
enum { HDC = MODEL | SEARCH, ANY = HDC | GRAPH };

/* A member of a case. At most one of the targets is set. */
struct member {
    const char *key;
    unsigned kinds;
    const char **text;
    bool *flag;
    double *real;
    json_t **json;
    uint64_t *count;
    uint64_t min, max;
};

static bool read_member(const struct member *member, json_t *value, struct error *error) {
    if (member->text) {
        *member->text = json_string_value(value);
        return json_string_length(value) > 0 || FAIL(error, "\"%s\" must be a text", member->key);
    }
    if (member->flag) {
        *member->flag = json_is_true(value);
        return json_is_boolean(value) || FAIL(error, "\"%s\" must be true or false", member->key);
    }
    if (member->real) {
        *member->real = json_number_value(value);
        return json_is_number(value) || FAIL(error, "\"%s\" must be a number", member->key);
    }
    if (member->count) {
        *member->count = (uint64_t)json_integer_value(value);
        if (!json_is_integer(value) || *member->count < member->min || *member->count > member->max)
            return FAIL(error, "\"%s\" must be a whole number from %" PRIu64 " to %" PRIu64,
                        member->key, member->min, member->max);
    }
    if (member->json)
        *member->json = value;
    return true;
}

static bool read_members(struct check_case *c, struct error *error) {
    const struct member members[] = {
        {"name", ANY, .text = &c->name},
        {"kind", .kinds = ANY},
        {"note", .kinds = ANY},
        {"data", ANY, .text = &c->data},
        {"test", MODEL, .text = &c->test},
        {"text-column", HDC, .text = &c->text_column},
        {"label-column", HDC, .text = &c->label_column},
        {"tokens", HDC, .text = &c->tokens},
        {"train-limit", MODEL, .count = &c->train_limit, 1, MAX_SAMPLES},
        {"test-limit", MODEL, .count = &c->test_limit, 1, MAX_SAMPLES},
        {"per-class", SEARCH, .count = &c->per_class, 2, MAX_SAMPLES},
        {"arch", HDC, .text = &c->arch},
        {"seed", HDC, .count = &c->seed, 0, INT64_MAX},
        {"epochs", HDC, .count = &c->epochs, 0, MAX_EPOCHS},
        {"episodes", SEARCH, .count = &c->episodes, 1, MAX_EPISODES},
        {"strategy", SEARCH, .text = &c->strategy},
        {"space", SEARCH, .text = &c->space},
        {"choices", SEARCH, .text = &c->choices},
        {"kernel", GRAPH, .text = &c->kernel},
        {"length", GRAPH, .count = &c->length, 0, INT32_MAX},
        {"alpha", GRAPH, .real = &c->alpha},
        {"beta", GRAPH, .real = &c->beta},
        {"optional", ANY, .flag = &c->optional},
        {"exact", ANY, .flag = &c->exact},
        {"tolerance", ANY, .json = &c->tolerance},
        {"expect", ANY, .json = &c->expect},
    };
    const char *key;
    json_t *value;
    json_object_foreach(c->entry, key, value) {
        const struct member *found = NULL;
        char *valid[COUNT_OF(members)];
        size_t count = 0;
        for (size_t m = 0; m < COUNT_OF(members); m++) {
            if (!(members[m].kinds >> c->kind & 1))
                continue;
            valid[count++] = (char *)members[m].key;
            found = strcmp(members[m].key, key) == 0 ? &members[m] : found;
        }
        if (!found)
            return FAIL(error, "a %s case has no \"%s\"; it takes %s", kind_names[c->kind], key,
                        name_list(valid, count).text);
        if (!read_member(found, value, error))
            return false;
    }
    return true;
}

static bool read_kind(struct check_case *c, struct error *error) {
    const json_t *kind = json_object_get(c->entry, "kind");
    for (size_t k = 0; json_is_string(kind) && k < COUNT_OF(kind_names); k++) {
        c->kind = (enum case_kind)k;
        if (strcmp(json_string_value(kind), kind_names[k]) == 0)
            return true;
    }
    return !kind || FAIL(error, "\"kind\" must be model, search or graph");
}

static bool is_tolerance(const json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0;
}

static bool check_tolerance(json_t *tolerance, struct error *error) {
    bool ok = !tolerance || is_tolerance(tolerance) || json_is_object(tolerance);
    const char *key;
    json_t *value;
    json_object_foreach(tolerance, key, value) {
        ok = ok && is_tolerance(value);
    }
    return ok || FAIL(error, "\"tolerance\" must be a number of at least 0, or an object of those");
}

static bool read_case(json_t *entry, json_t *names, struct check_case *c, struct error *error) {
    *c = (struct check_case){entry,       .seed = 1,  .epochs = 10, .episodes = 30,
                             .length = 3, .alpha = 1, .beta = 1,    .exact = true};
    if (!json_is_object(entry))
        return FAIL(error, "it is not an object");
    if (!read_kind(c, error) || !read_members(c, error) || !check_tolerance(c->tolerance, error))
        return false;
    if (!c->name || !c->data)
        return FAIL(error, "it needs \"%s\"", c->name ? "data" : "name");
    if (c->expect && !json_is_object(c->expect))
        return FAIL(error, "\"expect\" must be an object");
    if (json_object_get(names, c->name))
        return FAIL(error, "an earlier case is also named '%s'", c->name);
    json_object_set_new(names, c->name, json_true());
    return true;
}

static bool read_document(struct baseline *baseline, struct error *error) {
    size_t size;
    char *text = file_read(baseline->path, &size, error);
    if (!text)
        return false;
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    baseline->document = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    free(text);
    if (!baseline->document)
        return FAIL(error, "%s, line %d: not JSON in UTF-8: %s", baseline->path, problem.line,
                    problem.text);
    const char *format;
    int version;
    if (json_unpack(baseline->document, "{ss si}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0)
        return FAIL(error, "%s is not a baseline, which has \"format\": \"%s\" and \"version\": %d",
                    baseline->path, FORMAT, VERSION);
    return version == VERSION || FAIL(error, "%s has version %d; this hdlab reads version %d",
                                      baseline->path, version, VERSION);
}

bool baseline_read(const char *path, struct baseline *baseline, struct error *error) {
    *baseline = (struct baseline){.path = path};
    if (!read_document(baseline, error))
        return false;
    const json_t *cases = json_object_get(baseline->document, "cases");
    if (json_array_size(cases) == 0)
        return FAIL(error, "%s has no \"cases\"", path);
    baseline->cases = allocate(json_array_size(cases), sizeof *baseline->cases, error);
    json_t *names = json_object();
    bool ok = baseline->cases != NULL;
    for (; ok && baseline->count < json_array_size(cases); baseline->count++) {
        size_t i = baseline->count;
        ok = read_case(json_array_get(cases, i), names, &baseline->cases[i], error) ||
             FAIL_WITHIN(error, "%s, case %zu", path, i + 1);
    }
    json_decref(names);
    return ok;
}

bool baseline_write(const struct baseline *baseline, struct error *error) {
    struct output output;
    if (!output_open(&output, baseline->path, error))
        return false;
    if (json_dumpf(baseline->document, output.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(17))) {
        output_discard(&output);
        return FAIL(error, "cannot write %s: %s", baseline->path, strerror(errno));
    }
    fputc('\n', output.stream);
    return output_commit(&output, error);
}

void baseline_free(struct baseline *baseline) {
    json_decref(baseline->document);
    free(baseline->cases);
    *baseline = (struct baseline){0};
}

static char *expand_variable(const char *path, bool *absent, struct error *error) {
    const char *rest = path + strcspn(path, "/");
    int braced = path[1] == '{' && rest[-1] == '}';
    char *name =
        format_string(error, "%.*s", (int)(rest - path) - 1 - 2 * braced, path + 1 + braced);
    if (!name)
        return NULL;
    const char *value = getenv(name);
    *absent = !value || !*value;
    if (*absent)
        error_set(error, "$%s is not set", name);
    free(name);
    return *absent ? NULL : format_string(error, "%s%s", value, rest);
}

char *baseline_locate(const struct baseline *baseline, const char *path, bool *absent,
                      struct error *error) {
    const char *slash = strrchr(baseline->path, '/');
    int folder = slash && *path != '/' ? (int)(slash + 1 - baseline->path) : 0;
    *absent = false;
    char *found = *path == '$' ? expand_variable(path, absent, error)
                               : format_string(error, "%.*s%s", folder, baseline->path, path);
    if (!found || access(found, F_OK) == 0)
        return found;
    *absent = errno == ENOENT;
    error_set(error, "%s: %s", found, strerror(errno));
    free(found);
    return NULL;
}
