#include "graph/fields.h"

#include "base/memory.h"
#include "graph/graphs.h"

#include <stdlib.h>

enum { MAX_DIGITS = 18, SHOWN_BYTES = 40 };

/* Spreadsheets quote fields, and write an empty row as separators alone. */
static bool is_separator(char c) {
    return c == ' ' || c == ',' || c == '\t' || c == ';' || c == '"';
}

static struct span trim(struct span line) {
    while (line.size && is_separator(*line.text))
        line = (struct span){line.text + 1, line.size - 1};
    while (line.size && is_separator(line.text[line.size - 1]))
        line.size--;
    return line;
}

static bool visit_lines(struct lines *lines, fields_visitor *visit, void *context,
                        struct error *error) {
    size_t count = 0;
    struct span line;
    enum reading reading;
    while ((reading = lines_next(lines, true, &line, error)) == READ_DONE) {
        line = trim(line);
        if (line.size == 0)
            continue;
        bool ok = ++count <= MAX_GRAPH_ITEMS ||
                  FAIL(error, "over the limit of %d lines", MAX_GRAPH_ITEMS);
        if (!ok || !visit(context, line, error)) {
            lines_blame(lines, lines->number, error);
            return false;
        }
    }
    return reading == READ_END &&
           (count > 0 || FAIL(error, "%s: the file is empty", input_name(lines->input)));
}

bool fields_visit(const char *stem, const char *ending, fields_visitor *visit, void *context,
                  struct error *error) {
    char *path = format_string(error, "%s%s", stem, ending);
    struct lines lines = {0};
    bool ok = path && lines_open(&lines, path, error) && visit_lines(&lines, visit, context, error);
    lines_close(&lines);
    free(path);
    return ok;
}

/* Returns the end of a number such as -3 or 1.0, or NULL if there is none. */
static const char *read_number(const char *at, const char *end, int64_t *number) {
    bool negative = *at == '-';
    at += negative || *at == '+';
    const char *first = at;
    int64_t value = 0;
    for (; at < end && *at >= '0' && *at <= '9' && at - first < MAX_DIGITS; at++)
        value = 10 * value + (*at - '0');
    *number = negative ? -value : value;
    if (at == first)
        return NULL;
    if (at < end && *at == '.') {
        do
            at++;
        while (at < end && *at == '0');
    }
    return at;
}

static bool refuse(struct span line, size_t count, struct error *error) {
    char shown[SHOWN_BYTES + 1] = {0};
    for (size_t i = 0; i < min_size(SHOWN_BYTES, line.size); i++)
        shown[i] = (char)(line.text[i] >= ' ' && line.text[i] <= '~' ? line.text[i] : '?');
    return FAIL(error, "expected %s, but found '%s'",
                count == 1 ? "one whole number" : "two whole numbers", shown);
}

bool fields_numbers(struct span line, int64_t *numbers, size_t count, struct error *error) {
    const char *at = line.text, *end = at + line.size;
    for (size_t i = 0; i < count; i++) {
        at = at < end ? read_number(at, end, &numbers[i]) : NULL;
        if (!at || (at < end && !is_separator(*at)))
            return refuse(line, count, error);
        while (at < end && is_separator(*at))
            at++;
    }
    return at == end || refuse(line, count, error);
}
