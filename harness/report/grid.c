#include "report/grid.h"

#include "base/memory.h"
#include "report/html.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

struct column {
    size_t width;
    bool numeric;
};

void grid_cell(struct grid *grid, const char *format, ...) {
    struct error error;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (grow(&grid->cells, &grid->capacity, grid->count + 1, sizeof text, &error) &&
        vasprintf(&text, format, arguments) >= 0) {
        for (char *c = text; *c; c++)
            *c = (char)((unsigned char)*c < ' ' ? ' ' : *c);
        grid->cells[grid->count++] = text;
    } else {
        grid->failed = true;
    }
    va_end(arguments);
}

void grid_cells(struct grid *grid, ...) {
    va_list arguments;
    va_start(arguments, grid);
    for (const char *text; (text = va_arg(arguments, const char *));)
        grid_cell(grid, "%s", text);
    va_end(arguments);
}

static size_t display_width(const char *text) {
    size_t width = 0;
    while (*text) {
        utf8proc_int32_t point;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &point);
        width += length > 0 ? (size_t)utf8proc_charwidth(point) : 1;
        text += length > 0 ? length : 1;
    }
    return width;
}

static struct column measure(const struct grid *grid, size_t index) {
    struct column column = {0, true};
    for (size_t i = index; i < grid->count; i += grid->columns) {
        const char *start = grid->cells[i] + strspn(grid->cells[i], "+-<>~ ");
        column.width = max_size(column.width, display_width(grid->cells[i]));
        if (i != index && *start && !isdigit((unsigned char)*start))
            column.numeric = false;
    }
    return column;
}

static void print_text(const struct grid *grid, const struct column *columns, FILE *stream) {
    int owed = 0; /* spaces wait for the next text, so that no line ends in them */
    for (size_t i = 0; i < grid->count; i++) {
        struct column column = columns[i % grid->columns];
        int padding = (int)(column.width - display_width(grid->cells[i]));
        owed += column.numeric ? padding : 0;
        if (*grid->cells[i]) {
            fprintf(stream, "%*s%s", owed, "", grid->cells[i]);
            owed = 0;
        }
        owed += 2 + (column.numeric ? 0 : padding);
        if ((i + 1) % grid->columns == 0) {
            fputc('\n', stream);
            owed = 0;
        }
    }
}

static void print_markdown_text(const char *text, FILE *stream) {
    for (const char *c = text; *c; c++) {
        bool within_word =
            c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        if (strchr("\\`*[]<|&~", *c) || (*c == '_' && !within_word))
            fputc('\\', stream);
        fputc(*c, stream);
    }
}

static void print_markdown(const struct grid *grid, const struct column *columns, FILE *stream) {
    for (size_t i = 0; i < grid->count; i++) {
        fputs("| ", stream);
        print_markdown_text(grid->cells[i], stream);
        fputs((i + 1) % grid->columns ? " " : " |\n", stream);
        if (i + 1 != grid->columns)
            continue;
        for (size_t c = 0; c < grid->columns; c++)
            fputs(columns[c].numeric ? "|--:" : "|---", stream);
        fputs("|\n", stream);
    }
}

static void print_html(const struct grid *grid, const struct column *columns, FILE *stream) {
    static const char *const tags[2][2] = {{"td", "td class=number"}, {"th", "th class=number"}};
    fputs("<div class=table><table>\n<thead>", stream);
    for (size_t i = 0; i < grid->count; i++) {
        if (i % grid->columns == 0)
            fputs(i == grid->columns ? "<tbody><tr>" : "<tr>", stream);
        html_element(stream, tags[i < grid->columns][columns[i % grid->columns].numeric], "%s",
                     grid->cells[i]);
    }
    fputs("</table></div>\n", stream);
}

bool grid_finish(struct grid *grid, enum grid_format format, FILE *stream, struct error *error) {
    struct column *columns = grid->failed ? NULL : allocate(grid->columns, sizeof *columns, error);
    if (!columns) {
        grid_free(grid);
        return FAIL(error, "out of memory for a table");
    }
    assert(grid->count % grid->columns == 0);
    for (size_t c = 0; c < grid->columns; c++)
        columns[c] = measure(grid, c);
    if (format == GRID_TEXT)
        print_text(grid, columns, stream);
    else if (format == GRID_MARKDOWN)
        print_markdown(grid, columns, stream);
    else
        print_html(grid, columns, stream);
    free(columns);
    grid_free(grid);
    return true;
}

void grid_free(struct grid *grid) {
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i]);
    free(grid->cells);
    *grid = (struct grid){.columns = grid->columns};
}
