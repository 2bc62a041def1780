#include "report/document.h"

#include "base/json.h"
#include "report/html.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

static const char *element_text(const json_t *array, size_t index) {
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

static bool is_listed(const char *id, const char *list) {
    for (; *list; list += *list == ',') {
        size_t length = strcspn(list, ",");
        if (length == strlen(id) && !strncmp(list, id, length))
            return true;
        list += length;
    }
    return false;
}

/* Notes quote the files of a run, whose text must not turn into markup or terminal codes. */
static void print_paragraph(const char *text, enum grid_format format, FILE *stream) {
    size_t column = 0;
    for (; *text; text++) {
        bool blank = (unsigned char)*text <= ' ';
        if (blank && format == GRID_TEXT && column + 1 + strcspn(text + 1, " ") > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
            continue;
        }
        if (format == GRID_MARKDOWN && strchr("\\`*[]<|&~", *text))
            fputc('\\', stream);
        fputc(blank ? ' ' : *text, stream);
        column++;
    }
    fputc('\n', stream);
}

static void print_section(const char *title, enum grid_format format, FILE *stream) {
    if (format == GRID_HTML) {
        fputs("<h2 id=\"", stream);
        html_text(stream, title);
        fputs("\">", stream);
        html_text(stream, title);
        fputs("</h2>\n", stream);
        return;
    }
    fputs(format == GRID_MARKDOWN ? "## " : "== ", stream);
    print_paragraph(title, format, stream);
    fputc('\n', stream);
}

static bool print_table(const json_t *block, enum grid_format format, FILE *stream,
                        struct error *error) {
    const json_t *rows = value_at(block, "rows"), *notes = value_at(block, "notes");
    struct grid grid = {.columns = json_array_size(json_array_get(rows, 0))};
    if (!grid.columns)
        return true;
    bool folded = format == GRID_HTML && json_is_true(value_at(block, "folded"));
    if (format == GRID_HTML) {
        fputs(folded ? "<details>" : "", stream);
        html_element(stream, folded ? "summary" : "h3", "%s", string_at(block, "title"));
    } else {
        fputs(format == GRID_MARKDOWN ? "### " : "", stream);
        print_paragraph(string_at(block, "title"), format, stream);
        fputc('\n', stream);
    }
    for (size_t r = 0; r < json_array_size(rows); r++) {
        for (size_t c = 0; c < grid.columns; c++)
            grid_cell(&grid, "%s", element_text(json_array_get(rows, r), c));
    }
    if (!grid_finish(&grid, format, stream, error))
        return false;
    fputs(folded ? "</details>" : "", stream);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        if (format == GRID_HTML) {
            html_element(stream, "p class=note", "%s", element_text(notes, i));
            continue;
        }
        fputs(format == GRID_MARKDOWN || i == 0 ? "\n" : "", stream);
        print_paragraph(element_text(notes, i), format, stream);
    }
    fputc('\n', stream);
    return true;
}

bool document_print(const json_t *blocks, const char *only, enum grid_format format, FILE *stream,
                    struct error *error) {
    const char *section = "";
    bool ok = true, among_figures = false;
    for (size_t i = 0; ok && i < json_array_size(blocks); i++) {
        const json_t *block = json_array_get(blocks, i);
        bool figure = value_at(block, "plot") != NULL;
        if ((figure && format != GRID_HTML) || (only && !is_listed(string_at(block, "id"), only)))
            continue;
        bool new_section = strcmp(section, string_at(block, "section")) != 0;
        section = string_at(block, "section");
        if (among_figures && (new_section || !figure))
            fputs("</div>\n", stream);
        if (new_section)
            print_section(section, format, stream);
        if (figure && (new_section || !among_figures))
            fputs("<div class=figures>\n", stream);
        among_figures = figure;
        ok = figure ? document_draw(block, stream, error)
                    : print_table(block, format, stream, error);
    }
    if (among_figures)
        fputs("</div>\n", stream);
    return ok;
}
