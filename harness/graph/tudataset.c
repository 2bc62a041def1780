/* TUDataset's text format: NAME_A.txt lists edges, and other files have a line for each vertex or
 * graph. Both are numbered from 1. */
#include "graph/graphs.h"

#include "base/memory.h"
#include "graph/fields.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define EDGES "_A.txt"
#define INDICATOR "_graph_indicator.txt"
#define GRAPH_LABELS "_graph_labels.txt"
#define NODE_LABELS "_node_labels.txt"
#define SPLIT "_graph_split.txt"

static int is_edge_file(const struct dirent *entry) {
    size_t length = strlen(entry->d_name), ending = strlen(EDGES);
    return entry->d_name[0] != '.' && length > ending &&
           strcmp(entry->d_name + length - ending, EDGES) == 0;
}

/* Returns FOLDER/NAME. The folder's own name may differ from NAME. */
static char *find_stem(const char *folder, struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_edge_file, alphasort);
    if (count < 0) {
        error_set(error, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    char *stem = NULL;
    if (count == 0)
        error_set(error, "%s: not a TUDataset folder: it has no file NAME" EDGES, folder);
    else if (count > 1)
        error_set(error, "%s: holds more than one data set: %s and %s", folder, entries[0]->d_name,
                  entries[1]->d_name);
    else
        stem = format_string(error, "%s/%.*s", folder,
                             (int)(strlen(entries[0]->d_name) - strlen(EDGES)), entries[0]->d_name);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    return stem;
}

/* A file with one value on each line. */
struct column {
    const char *ending;
    size_t expected;      /* lines, or 0 for any number */
    const char *each;     /* what a line stands for */
    size_t graph_numbers; /* if not 0, the values are graph numbers up to this */
    bool parts;           /* the values are words of a split */
    int64_t *values;
    size_t count, capacity;
};

static bool read_part(struct span line, int64_t *part, struct error *error) {
    static const char *const names[GRAPH_PARTS] = {"train", "valid", "test"};
    for (*part = 0; *part < GRAPH_PARTS; ++*part) {
        const char *name = names[*part];
        if (line.size == strlen(name) && strncasecmp(line.text, name, line.size) == 0)
            return true;
    }
    return FAIL(error, "expected train, valid or test");
}

static bool read_value(void *context, struct span line, struct error *error) {
    struct column *column = context;
    int64_t value;
    if (column->parts ? !read_part(line, &value, error) : !fields_numbers(line, &value, 1, error))
        return false;
    if (column->graph_numbers && (value < 1 || (size_t)value > column->graph_numbers))
        return FAIL(error, "there is no graph %" PRId64 ": NAME%s has graphs 1 to %zu", value,
                    GRAPH_LABELS, column->graph_numbers);
    if (column->expected && column->count == column->expected)
        return FAIL(error, "too many lines: expected %zu, one for each %s", column->expected,
                    column->each);
    if (!grow(&column->values, &column->capacity, column->count + 1, sizeof value, error))
        return false;
    column->values[column->count++] = value;
    return true;
}

static bool read_column(const char *stem, struct column *column, struct error *error) {
    return fields_visit(stem, column->ending, read_value, column, error) &&
           (column->count >= column->expected ||
            FAIL(error, "%s%s: ends after %zu lines: expected %zu, one for each %s", stem,
                 column->ending, column->count, column->expected, column->each));
}

static int compare_values(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* Replaces the values by their ranks, and returns the distinct ones in order. */
static int64_t *rank_values(struct column *column, size_t *distinct_count, struct error *error) {
    int64_t *distinct = allocate(column->count, sizeof *distinct, error);
    if (!distinct)
        return NULL;
    /* Labels are few as a rule, so a small cache keeps most repeats out of the sort. */
    size_t recent[256] = {0}, count = 0, kept = 0;
    for (size_t i = 0; i < column->count; i++) {
        size_t *slot = &recent[(uint64_t)column->values[i] % COUNT_OF(recent)];
        if (count == 0 || distinct[*slot] != column->values[i]) {
            *slot = count++;
            distinct[*slot] = column->values[i];
        }
    }
    qsort(distinct, count, sizeof *distinct, compare_values);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || distinct[kept - 1] != distinct[i])
            distinct[kept++] = distinct[i];
    }
    for (size_t i = 0; i < column->count; i++) {
        const int64_t *found =
            bsearch(&column->values[i], distinct, kept, sizeof *distinct, compare_values);
        column->values[i] = found - distinct;
    }
    *distinct_count = kept;
    return distinct;
}

/* Returns the values in 32 bits, value i at places[i] if `places` is given. */
static uint32_t *narrow(const struct column *column, const uint32_t *places, struct error *error) {
    uint32_t *values = allocate(column->count, sizeof *values, error);
    for (size_t i = 0; values && i < column->count; i++)
        values[places ? places[i] : i] = (uint32_t)column->values[i];
    return values;
}

static bool read_classes(const char *stem, struct graphs *graphs, struct error *error) {
    struct column column = {.ending = GRAPH_LABELS};
    if (read_column(stem, &column, error))
        graphs->class_values = rank_values(&column, &graphs->class_count, error);
    if (graphs->class_values)
        graphs->classes = narrow(&column, NULL, error);
    graphs->count = column.count;
    free(column.values);
    return graphs->classes != NULL;
}

/* Returns each vertex's number once the vertices stand graph by graph, as the files need not. */
static uint32_t *place_vertices(const char *stem, const struct column *owners,
                                struct graphs *graphs, struct error *error) {
    graphs->vertex_count = owners->count;
    uint32_t *next = graphs->starts = allocate(graphs->count + 2, sizeof *next, error);
    if (!next)
        return NULL;
    for (size_t v = 0; v < owners->count; v++)
        next[owners->values[v] + 1]++;
    for (size_t g = 1; g <= graphs->count; g++) {
        if (next[g + 1] == 0) {
            error_set(error, "%s" INDICATOR ": no line names graph %zu of the %zu in NAME%s", stem,
                      g, graphs->count, GRAPH_LABELS);
            return NULL;
        }
        next[g + 1] += next[g];
    }
    uint32_t *places = allocate(owners->count, sizeof *places, error);
    for (size_t v = 0; places && v < owners->count; v++)
        places[v] = next[owners->values[v]]++;
    return places;
}

static bool read_labels(const char *stem, const uint32_t *places, struct graphs *graphs,
                        struct error *error) {
    char *path = format_string(error, "%s" NODE_LABELS, stem);
    if (!path)
        return false;
    struct column column = {NODE_LABELS, graphs->vertex_count, .each = "vertex"};
    int64_t *distinct = NULL;
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        graphs->label_count = 1;
        graphs->labels = allocate(graphs->vertex_count, sizeof *graphs->labels, error);
    } else if (read_column(stem, &column, error)) {
        distinct = rank_values(&column, &graphs->label_count, error);
        graphs->labels = distinct ? narrow(&column, places, error) : NULL;
    }
    free(distinct);
    free(column.values);
    free(path);
    return graphs->labels != NULL;
}

static bool check_edge(const int64_t *ends, const struct column *owners, struct error *error) {
    for (int i = 0; i < 2; i++) {
        if (ends[i] < 1 || (size_t)ends[i] > owners->count)
            return FAIL(error, "there is no vertex %" PRId64 ": NAME%s has vertices 1 to %zu",
                        ends[i], INDICATOR, owners->count);
    }
    int64_t from = owners->values[ends[0] - 1], to = owners->values[ends[1] - 1];
    return from == to ||
           FAIL(error, "the edge joins graph %" PRId64 " to graph %" PRId64, from, to);
}

struct edge_list {
    const struct column *owners;
    const uint32_t *places;
    struct edge *edges;
    size_t count, capacity;
};

static bool read_edge(void *context, struct span line, struct error *error) {
    struct edge_list *list = context;
    int64_t ends[2] = {0};
    if (!fields_numbers(line, ends, 2, error) || !check_edge(ends, list->owners, error) ||
        !grow(&list->edges, &list->capacity, list->count + 1, sizeof *list->edges, error))
        return false;
    list->edges[list->count++] =
        (struct edge){list->places[ends[0] - 1], list->places[ends[1] - 1]};
    return true;
}

static bool read_edges(const char *stem, const struct column *owners, const uint32_t *places,
                       struct graphs *graphs, struct error *error) {
    struct edge_list list = {owners, .places = places};
    bool ok = fields_visit(stem, EDGES, read_edge, &list, error) &&
              graphs_connect(graphs, list.edges, list.count, error);
    free(list.edges);
    return ok;
}

bool graphs_read(const char *folder, struct graphs *graphs, struct error *error) {
    *graphs = (struct graphs){0};
    char *stem = find_stem(folder, error);
    bool ok = stem && read_classes(stem, graphs, error);
    struct column owners = {INDICATOR, .graph_numbers = graphs->count};
    ok = ok && read_column(stem, &owners, error);
    uint32_t *places = ok ? place_vertices(stem, &owners, graphs, error) : NULL;
    ok = places && read_labels(stem, places, graphs, error) &&
         read_edges(stem, &owners, places, graphs, error);
    free(places);
    free(owners.values);
    free(stem);
    if (!ok)
        graphs_free(graphs);
    return ok;
}

uint32_t *graphs_read_split(const char *folder, size_t count, struct error *error) {
    char *stem = find_stem(folder, error);
    struct column column = {SPLIT, count, "graph", .parts = true};
    uint32_t *parts =
        stem && read_column(stem, &column, error) ? narrow(&column, NULL, error) : NULL;
    free(column.values);
    free(stem);
    return parts;
}
