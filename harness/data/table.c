#include "data/table.h"

#include "base/memory.h"
#include "data/classes.h"
#include "data/tokens.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char separators[] = {',', '\t', ';', '|'};

static enum reading next_line(struct table *table, bool wait, struct span *line,
                              struct error *error) {
    enum reading reading = lines_next(&table->lines, wait, line, error);
    if (reading == READ_DONE && !text_check(line->text, line->size, error)) {
        lines_blame(&table->lines, table->lines.number, error);
        return READ_FAILED;
    }
    return reading;
}

/* How well a row would serve as the header. */
struct candidate {
    bool complete;  /* it has every column that must exist */
    size_t matches; /* of wanted columns */
    size_t line, width;
    unsigned char separator;
    struct found_column columns[MAX_WANTED];
    struct error fault; /* why it will not do; empty if it will */
};

/* A row's cells as names. */
struct names {
    char **shown, **folded;
    size_t count;
};

static void names_free(struct names *names) {
    for (size_t i = 0; i < names->count; i++) {
        free(names->shown[i]);
        free(names->folded[i]);
    }
    free(names->shown);
    free(names->folded);
}

static bool names_of(const struct row *row, struct names *names, struct error *error) {
    size_t width = row_width(row);
    *names = (struct names){.shown = allocate(width, sizeof(char *), error),
                            .folded = allocate(width, sizeof(char *), error)};
    bool ok = names->shown && names->folded;
    for (size_t i = 0; ok && i < width; i++) {
        struct span cell = row_cell(row, i);
        names->shown[i] = text_normalise(cell.text, cell.size, TOKENS_CHARS, error);
        names->folded[i] = text_normalise(cell.text, cell.size, TOKENS_TEXT, error);
        names->count++;
        ok = names->shown[i] && names->folded[i];
    }
    return ok;
}

/* Counts the cells that have the name, and notes one of them. */
static size_t count_matches(char *const *cells, size_t count, const char *name, size_t *index) {
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cells[i], name) == 0) {
            *index = i;
            matches++;
        }
    }
    return matches;
}

static bool find_column(const struct names *names, const struct wanted_column *wanted,
                        struct found_column *found, size_t *matches, struct error *error) {
    *found = (struct found_column){NO_COLUMN, NULL};
    *matches = 0;
    for (size_t i = 0; i < COUNT_OF(wanted->names) && wanted->names[i]; i++) {
        const char *name = wanted->names[i];
        char *folded = text_normalise(name, strlen(name), TOKENS_TEXT, error);
        if (!folded)
            return FAIL_WITHIN(error, "the name of a column");
        /* Of columns that differ only in case, the exact spelling picks one. */
        size_t count = count_matches(names->shown, names->count, name, &found->index);
        if (count == 0)
            count = count_matches(names->folded, names->count, folded, &found->index);
        free(folded);
        *matches += count;
        if (count > 0)
            found->name = name;
    }
    return true;
}

static void describe_fault(const struct names *names, const struct wanted_column *wanted,
                           size_t matches, struct error *fault) {
    const char *other = wanted->names[1], *option = wanted->option;
    error_set(fault, "there is %s column '%.100s%s%s'; the columns are %s%s%s%s",
              matches ? "more than one" : "no", wanted->names[0], other ? "' or '" : "",
              other ? other : "", name_list(names->shown, names->count).text,
              option ? " (choose with " : "", option ? option : "", option ? ")" : "");
}

static bool judge(const struct row *row, const struct wanted_column *wanted, size_t count,
                  struct candidate *candidate, struct error *error) {
    *candidate = (struct candidate){.complete = true,
                                    .line = row->first_line,
                                    .width = row->count,
                                    .separator = row->separator};
    struct names names;
    bool ok = names_of(row, &names, error);
    for (size_t i = 0; ok && i < count; i++) {
        size_t matches;
        ok = find_column(&names, &wanted[i], &candidate->columns[i], &matches, error);
        bool missing = matches == 0 && wanted[i].option;
        candidate->complete &= !missing;
        candidate->matches += matches > 0;
        if ((missing || matches > 1) && !*candidate->fault.message)
            describe_fault(&names, &wanted[i], matches, &candidate->fault);
    }
    names_free(&names);
    return ok;
}

/* If no row is complete, the best is the one whose cells the message should list. */
static bool is_better(const struct candidate *new, const struct candidate *best) {
    if (new->complete != best->complete)
        return new->complete;
    if (new->matches != best->matches)
        return new->matches > best->matches;
    return new->width > best->width && (best->width < 2 || new->line == best->line);
}

/* Reads each line under every separator, until a row is complete. */
static bool find_header(struct table *table, struct row *rows, const struct wanted_column *wanted,
                        size_t count, struct candidate *best, struct error *error) {
    for (size_t seen = 0; !best->complete && seen <= MAX_TITLE_LINES;) {
        struct span line;
        enum reading reading = next_line(table, true, &line, error);
        if (reading != READ_DONE)
            return reading == READ_END;
        bool blank = false;
        for (struct row *row = rows; row < rows + COUNT_OF(separators); row++) {
            struct candidate candidate;
            struct error ignored; /* A title need not be a valid row. */
            if (!row_add_line(row, line, table->lines.number, &ignored) || row->open)
                continue;
            if (row_width(row) == 0)
                blank = true;
            else if (!judge(row, wanted, count, &candidate, error))
                return FAIL_WITHIN(error, "%s", input_name(table->lines.input));
            else if (is_better(&candidate, best))
                *best = candidate;
        }
        seen += !blank;
        if (best->complete)
            table->title_lines = seen - min_size(seen, table->lines.number - best->line + 1);
    }
    return true;
}

static bool accept_header(struct table *table, const struct candidate *header,
                          struct error *error) {
    if (header->line == 0)
        return FAIL(error, "%s: there is no header: the file is empty",
                    input_name(table->lines.input));
    if (*header->fault.message) {
        *error = header->fault;
        lines_blame(&table->lines, header->line, error);
        return false;
    }
    table->width = header->width;
    memcpy(table->columns, header->columns, sizeof table->columns);
    row_init(&table->row, header->width > 1 ? header->separator : NO_SEPARATOR);
    return true;
}

bool table_open(struct table *table, const char *path, const struct wanted_column *wanted,
                size_t count, struct error *error) {
    assert(count <= MAX_WANTED);
    *table = (struct table){0};
    struct row rows[COUNT_OF(separators)];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        row_init(&rows[i], separators[i]);
    struct candidate header = {0};
    bool ok = lines_open(&table->lines, path, error) &&
              find_header(table, rows, wanted, count, &header, error) &&
              accept_header(table, &header, error);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        row_free(&rows[i]);
    if (!ok)
        table_close(table);
    return ok;
}

void table_close(struct table *table) {
    lines_close(&table->lines);
    row_free(&table->row);
}

/* A cell beyond the header means that the others may not be in their columns either. */
static bool check_width(const struct table *table, struct error *error) {
    const struct row *row = &table->row;
    if (row->open || row->count <= table->width || row_width(row) <= table->width)
        return true;
    return FAIL(error,
                "the row has %zu cells, but the header has %zu; a cell that holds the separator "
                "must be in quotes",
                row_width(row), table->width);
}

enum reading table_next(struct table *table, bool wait, struct error *error) {
    bool ok;
    do {
        struct span line;
        enum reading reading = next_line(table, wait, &line, error);
        if (reading == READ_END && table->row.open)
            ok = FAIL(error, "a quote opens here and is never closed");
        else if (reading != READ_DONE)
            return reading;
        else
            ok = row_add_line(&table->row, line, table->lines.number, error) &&
                 check_width(table, error);
    } while (ok && table->row.open);
    if (!ok)
        table_blame(table, error);
    return ok ? READ_DONE : READ_FAILED;
}
