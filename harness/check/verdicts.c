/* A check's verdicts as text, JSON and JUnit XML. */
#include "check/check.h"

#include "base/file.h"
#include "report/html.h"

static const char *note(const struct verdict *verdict, size_t n) {
    return json_string_value(json_array_get(verdict->notes, n));
}

static bool agree(const struct verdict *a, const struct verdict *b) {
    return a->name == b->name && a->status == b->status && json_equal(a->notes, b->notes);
}

void check_print(const struct check *check, size_t first, FILE *stream) {
    for (size_t v = first; v < check->count;) {
        const struct verdict *verdict = &check->verdicts[v];
        fprintf(stream, "%-8s %s (%s", status_name(verdict->status), verdict->name, verdict->tier);
        while (++v < check->count && agree(verdict, &check->verdicts[v]))
            fprintf(stream, ", %s", check->verdicts[v].tier);
        fputs(")\n", stream);
        for (size_t n = 0; note(verdict, n); n++)
            fprintf(stream, "           %s\n", note(verdict, n));
    }
}

json_t *check_json(const struct check *check) {
    json_t *result = json_object(), *results = json_array();
    for (enum status status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(result, status_name(status),
                            json_integer((json_int_t)check->totals[status]));
    for (size_t v = 0; v < check->count; v++) {
        const struct verdict *verdict = &check->verdicts[v];
        json_array_append_new(
            results, json_pack("{ss ss ss sO}", "name", verdict->name, "tier", verdict->tier,
                               "status", status_name(verdict->status), "notes", verdict->notes));
    }
    json_object_set_new(result, "results", results);
    return result;
}

static void write_test_case(const struct verdict *verdict, FILE *xml) {
    static const char *const elements[] = {NULL, "skipped", "failure", "error"};
    const char *element = elements[verdict->status];
    fprintf(xml, "    <testcase classname=\"hdlab.%s\" name=\"", verdict->tier);
    html_text(xml, verdict->name);
    fprintf(xml, "\" time=\"%.3f\"%s>\n", verdict->seconds, element ? "" : "/");
    if (!element)
        return;
    fprintf(xml, "      <%s message=\"", element);
    html_text(xml, note(verdict, 0) ? note(verdict, 0) : "");
    fputs("\">", xml);
    for (size_t n = 0; note(verdict, n); n++) {
        html_text(xml, note(verdict, n));
        fputc('\n', xml);
    }
    fprintf(xml, "</%s>\n    </testcase>\n", element);
}

bool check_write_junit(const struct check *check, const char *path, struct error *error) {
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    double seconds = 0;
    for (size_t v = 0; v < check->count; v++)
        seconds += check->verdicts[v].seconds;
    fprintf(output.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"hdlab check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\" time=\"%.3f\">\n",
            check->count, check->totals[STATUS_FAILED], check->totals[STATUS_ERROR],
            check->totals[STATUS_SKIPPED], seconds);
    for (size_t v = 0; v < check->count; v++)
        write_test_case(&check->verdicts[v], output.stream);
    fputs("  </testsuite>\n</testsuites>\n", output.stream);
    return output_commit(&output, error);
}
