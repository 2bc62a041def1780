#include "report/document.h"

#include "base/json.h"

#include <stdarg.h>

/* The body of a function that adds its formatted arguments to an array. */
#define APPEND_FORMATTED(array, format)                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    json_array_append_new(array, json_vsprintf(format, arguments));                                \
    va_end(arguments)

static json_t *array_in(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static json_t *newest(const json_t *object, const char *path) {
    const json_t *array = value_at(object, path);
    return json_array_get(array, json_array_size(array) - 1);
}

static json_t *new_row(struct document *document) {
    json_array_append_new(array_in(document->block, "rows"), json_array());
    return newest(document->block, "rows");
}

void document_block(struct document *document, const char *id, const char *title, ...) {
    va_list arguments;
    va_start(arguments, title);
    document->block = json_pack("{ssssso}", "section", document->section, "id", id, "title",
                                json_vsprintf(title, arguments));
    va_end(arguments);
    if (json_array_append_new(document->blocks, document->block) != 0)
        document->block = NULL;
}

void document_header(struct document *document, ...) {
    json_t *row = new_row(document);
    va_list arguments;
    va_start(arguments, document);
    for (const char *name; (name = va_arg(arguments, const char *));)
        json_array_append_new(row, json_string(name));
    va_end(arguments);
}

void document_row(struct document *document, const char *first_cell, ...) {
    APPEND_FORMATTED(new_row(document), first_cell);
}

void document_cell(struct document *document, const char *format, ...) {
    APPEND_FORMATTED(newest(document->block, "rows"), format);
}

void document_note(struct document *document, const char *format, ...) {
    APPEND_FORMATTED(array_in(document->block, "notes"), format);
}

void document_fold(struct document *document) {
    json_object_set_new(document->block, "folded", json_true());
}

void document_finding(struct document *document, const char *format, ...) {
    APPEND_FORMATTED(document->findings, format);
}

void document_plot(struct document *document, struct plot_axis x, struct plot_axis y) {
    json_object_set_new(document->block, "plot",
                        json_pack("{s{sssb}s{sssb}}", "x", "label", x.label, "log", x.log, "y",
                                  "label", y.label, "log", y.log));
}

void document_series(struct document *document, const char *name, enum plot_style style,
                     int colour) {
    json_array_append_new(
        array_in(value_at(document->block, "plot"), "series"),
        json_pack("{ss*sisi}", "name", name, "style", (int)style, "colour", colour));
}

static void extend_series(struct document *document, const char *key, double value) {
    json_array_append_new(array_in(newest(document->block, "plot.series"), key),
                          real_or_null(value));
}

void document_point(struct document *document, double x, double y) {
    extend_series(document, "x", x);
    extend_series(document, "y", y);
}

void document_band(struct document *document, double low, double high) {
    extend_series(document, "low", low);
    extend_series(document, "high", high);
}

void document_tick(struct document *document, const char *name) {
    json_array_append_new(array_in(value_at(document->block, "plot.x"), "names"),
                          json_string(name));
}

void document_heat_map(struct document *document, json_t *columns, json_t *rows, json_t *cells,
                       int decimals) {
    json_object_set_new(value_at(document->block, "plot.x"), "names", columns);
    json_object_set_new(value_at(document->block, "plot.y"), "names", rows);
    json_object_set_new(value_at(document->block, "plot"), "cells", cells);
    json_object_set_new(value_at(document->block, "plot"), "decimals", json_integer(decimals));
}

void document_prune(struct document *document) {
    for (size_t i = json_array_size(document->blocks); i-- > 0;) {
        const json_t *block = json_array_get(document->blocks, i);
        if (json_array_size(value_at(block, "rows")) < 2 && !value_at(block, "plot.series") &&
            !json_array_size(value_at(block, "plot.cells")))
            json_array_remove(document->blocks, i);
    }
    document->block = NULL;
}
