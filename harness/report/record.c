#include "report/record.h"

#include "base/file.h"
#include "base/memory.h"
#include "report/ranks.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A figure is noisy if the middle half of its repetitions spans more than this part of it. */
static const double NOISY_SPREAD = 0.10;

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_at(const json_t *object, const char *key, double otherwise) {
    double number = json_number_value(json_object_get(object, key));
    return number > 0 ? number : otherwise;
}

static double nanoseconds_of(const json_t *row) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double time = number_at(row, "real_time", 0);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(text_at(row, "time_unit"), units[i]) == 0)
            return time;
        time *= 1000;
    }
    return 0;
}

static struct measurement describe(const json_t *row) {
    const json_t *facts = json_object_get(row, "hdlab");
    return (struct measurement){.name = text_at(row, "name"),
                                .kind = text_at(facts, "kind"),
                                .kernel = text_at(facts, "kernel"),
                                .tier = text_at(facts, "tier"),
                                .placement = text_at(facts, "placement"),
                                .variant = text_at(facts, "variant"),
                                .bound = text_at(facts, "bound"),
                                .dim = number_at(facts, "dim", 0),
                                .threads = number_at(facts, "threads", 1),
                                .share = number_at(facts, "share", 0),
                                .items = number_at(facts, "items", 1),
                                .bytes = number_at(facts, "bytes", 0),
                                .working_set = number_at(facts, "working_set", 0),
                                .pinned = !json_is_false(json_object_get(facts, "pinned"))};
}

static bool add_row(struct record *record, const json_t *row, struct error *error) {
    const char *name = text_at(row, "name");
    if (strcmp(text_at(row, "run_type"), "aggregate") == 0)
        return true;
    if (json_is_true(json_object_get(row, "error_occurred")))
        return FAIL(error, "%s did not run: %s", name, text_at(row, "error_message"));
    if (!*name || nanoseconds_of(row) <= 0)
        return FAIL(error, "it needs a name, a positive real_time and a time_unit");
    if (!json_object_get(record->places, name)) {
        if (!grow(&record->measurements, &record->capacity, record->count + 1,
                  sizeof *record->measurements, error))
            return false;
        if (json_object_set_new(record->places, name, json_integer((json_int_t)record->count)) != 0)
            return FAIL(error, "out of memory");
        record->measurements[record->count++] = describe(row);
    }
    struct measurement *m =
        &record->measurements[json_integer_value(json_object_get(record->places, name))];
    if (m->count == MAX_REPETITIONS)
        return FAIL(error, "%s has more repetitions than the limit of %d", name, MAX_REPETITIONS);
    if (!grow(&m->times, &m->capacity, m->count + 1, sizeof *m->times, error))
        return false;
    m->times[m->count++] = nanoseconds_of(row);
    return true;
}

static void summarise(struct measurement *measurement) {
    double sorted[MAX_REPETITIONS];
    size_t count = measurement->count;
    memcpy(sorted, measurement->times, count * sizeof *sorted);
    sort_reals(sorted, count);
    measurement->median = sorted_quantile(sorted, count, 0.5);
    double spread = sorted_quantile(sorted, count, 0.75) - sorted_quantile(sorted, count, 0.25);
    measurement->noisy = spread > NOISY_SPREAD * measurement->median;
}

bool record_from_json(json_t *json, struct record *record, struct error *error) {
    *record = (struct record){json, json_object_get(json, "context"), .places = json_object()};
    const json_t *rows = json_object_get(json, "benchmarks");
    if (!json_is_array(rows) || !json_is_object(record->context))
        return FAIL(error, "this is not a benchmark record: hdlab bench -o FILE writes one");
    double format = number_at(record->context, "hdlab_format", RECORD_FORMAT);
    if (format > RECORD_FORMAT)
        return FAIL(error, "the record has format %g, from a newer hdlab; this one reads %d",
                    format, RECORD_FORMAT);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (!add_row(record, json_array_get(rows, i), error))
            return FAIL_WITHIN(error, "benchmark row %zu", i + 1);
    }
    for (size_t i = 0; i < record->count; i++) {
        struct measurement *m = &record->measurements[i];
        summarise(m);
        if (strcmp(m->kind, "kernel") == 0 && (record->main_dim == 0 || m->dim == USUAL_DIM))
            record->main_dim = m->dim;
    }
    return record->count > 0 || FAIL(error, "the record holds no repetitions of any benchmark");
}

static json_t *read_json(const char *path, struct error *error) {
    size_t size;
    char *text = file_read(path, &size, error);
    if (!text)
        return NULL;
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *json = json_loadb(text + mark, size - mark, 0, &problem);
    if (!json)
        error_set(error, "%s:%d: this is not JSON: %s", path, problem.line, problem.text);
    free(text);
    return json;
}

bool record_load(const char *path, struct record *record, struct error *error) {
    *record = (struct record){0};
    json_t *json = read_json(path, error);
    return json && (record_from_json(json, record, error) || FAIL_WITHIN(error, "%s", path));
}

void record_free(struct record *record) {
    for (size_t i = 0; i < record->count; i++)
        free(record->measurements[i].times);
    free(record->measurements);
    json_decref(record->places);
    json_decref(record->json);
    *record = (struct record){0};
}

bool record_file_is_benchmark(const char *path) {
    struct error ignored;
    json_t *json = read_json(path, &ignored);
    bool is_record = json_is_array(json_object_get(json, "benchmarks"));
    json_decref(json);
    return is_record;
}

void record_print(const json_t *json, FILE *stream) {
    const json_t *rows = json_object_get(json, "benchmarks");
    fputs("{\"context\": ", stream);
    json_dumpf(json_object_get(json, "context"), stream, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    fputs(",\n\"benchmarks\": [\n", stream);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_dumpf(json_array_get(rows, i), stream, JSON_COMPACT | JSON_REAL_PRECISION(6));
        fputs(i + 1 < json_array_size(rows) ? ",\n" : "\n", stream);
    }
    fputs("]}\n", stream);
}

bool record_save(const json_t *json, const char *path, struct error *error) {
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    record_print(json, output.stream);
    return output_commit(&output, error);
}

const struct measurement *record_find(const struct record *record, const char *format, ...) {
    char name[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    const json_t *place = json_object_get(record->places, name);
    return place ? &record->measurements[json_integer_value(place)] : NULL;
}

const char *record_tier(const struct record *record) {
    return text_at(record->context, "isa");
}
