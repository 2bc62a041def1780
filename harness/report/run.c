#include "report/run.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct run_task known_tasks[TASK_COUNT] = {
    [TASK_CLINTOX] = {"clintox", "ClinTox", .roc_auc = true},
    [TASK_CANONICAL] = {"canonical", "ClinTox in canonical SMILES", .roc_auc = true},
    [TASK_LANGUAGES] = {"languages", "Languages", .roc_auc = false},
    [TASK_BBBP] = {"bbbp", "BBBP", .roc_auc = true},
    [TASK_SAMPLE_MOLECULES] = {"sample-molecules", "The sample's molecules", .roc_auc = true},
    [TASK_SAMPLE_LANGUAGES] = {"sample-languages", "The sample's sentences", .roc_auc = false},
};

typedef bool visitor(void *target, const char *path, const char *name, struct error *error);

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Visits what a folder holds, in a fixed order. Where there is no folder, there is nothing. */
static bool visit_folder(const char *folder, visitor *visit, void *target, struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ||
               FAIL(error, "%s: %s", folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path = ok ? format_string(error, "%s/%s", folder, entries[i]->d_name) : NULL;
        ok = path && visit(target, path, entries[i]->d_name, error);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* The length of the name before ".json", or 0 if it has another ending. */
static size_t json_stem(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && !strcmp(ending, ".json") ? (size_t)(ending - name) : 0;
}

static bool load_row_file(void *target, const char *path, const char *name, struct error *error) {
    struct run_row *row = target;
    if (!json_stem(name))
        return true;
    json_t *value = object_read(path, error);
    if (!value)
        return false;
    bool is_search = !strcmp(name, "search.json");
    bool ok = is_search ? search_check(value, error) : row_add_result(row, value, error);
    if (is_search)
        row->search = json_incref(value);
    json_decref(value);
    return ok || FAIL_WITHIN(error, "%s", path);
}

static bool load_strategy(void *target, const char *path, const char *name, struct error *error) {
    struct run_task *task = target;
    if (!json_stem(name))
        return true;
    json_t *search = object_read(path, error);
    if (!search)
        return false;
    bool random = !strcmp(string_at(search, "strategy"), "random");
    bool ok = search_check(search, error);
    json_array_append_new(task->searches[random ? BY_CHANCE : BY_CONTROLLER], search);
    return ok || FAIL_WITHIN(error, "%s", path);
}

static bool hash_file(const char *path, struct digest *digest, struct error *error) {
    size_t size;
    char *bytes = file_read(path, &size, error);
    if (!bytes)
        return false;
    *digest = digest_of(bytes, size);
    free(bytes);
    return true;
}

static bool load_row(void *target, const char *path, const char *name, struct error *error) {
    struct run_task *task = target;
    if (!strcmp(name, "data.csv"))
        return hash_file(path, &task->data, error);
    if (!strcmp(name, "strategies"))
        return visit_folder(path, load_strategy, task, error);
    struct run_row row = {.name = format_string(error, "%s", name)};
    bool ok = row.name && visit_folder(path, load_row_file, &row, error) &&
              (row_measure(&row, error) || FAIL_WITHIN(error, "%s", path)) &&
              grow(&task->rows, &task->row_capacity, task->row_count + 1, sizeof row, error);
    if (ok && row.results && row.population.roc_auc != task->roc_auc)
        ok = FAIL(error, "%s: the results are of a task with another number of classes", path);
    if (!ok || (!row.search && !row.results)) {
        run_row_free(&row);
        return ok;
    }
    if (row.search && !strcmp(name, "autohdc"))
        json_array_insert(task->searches[BY_CONTROLLER], 0, row.search);
    task->rows[task->row_count++] = row;
    return true;
}

static bool load_cell(void *target, const char *path, const char *name, struct error *error) {
    if (!json_stem(name))
        return true;
    json_t *cell = object_read(path, error);
    if (!cell)
        return false;
    bool ok =
        json_is_number(value_at(cell, "accuracy")) && json_is_number(value_at(cell, "repeats"));
    json_object_setn_new(target, name, json_stem(name), cell);
    return ok || FAIL(error, "%s: not the output of `hdlab graph cv --json`", path);
}

static bool load_graph_set(void *target, const char *path, const char *name, struct error *error) {
    json_t *cells = json_object();
    bool ok = visit_folder(path, load_cell, cells, error);
    if (json_object_size(cells))
        json_object_set(target, name, cells);
    json_decref(cells);
    return ok;
}

static bool visit_part(const char *folder, const char *name, visitor *visit, void *target,
                       struct error *error) {
    char *path = format_string(error, "%s/%s", folder, name);
    bool ok = path && visit_folder(path, visit, target, error);
    free(path);
    return ok;
}

bool run_load(const char *folder, struct run *run, struct error *error) {
    *run = (struct run){.walks = json_object()};
    if (access(folder, R_OK) != 0)
        return FAIL(error, "%s: %s", folder, strerror(errno));
    for (size_t t = 0; t < TASK_COUNT; t++) {
        struct run_task *task = &run->tasks[t];
        *task = known_tasks[t];
        for (size_t s = 0; s < STRATEGY_COUNT; s++)
            task->searches[s] = json_array();
        if (!visit_part(folder, task->folder, load_row, task, error))
            return false;
    }
    return visit_part(folder, "walks", load_graph_set, run->walks, error);
}

void run_free(struct run *run) {
    for (struct run_task *task = run->tasks; task < run->tasks + TASK_COUNT; task++) {
        for (size_t r = 0; r < task->row_count; r++)
            run_row_free(&task->rows[r]);
        free(task->rows);
        for (size_t s = 0; s < STRATEGY_COUNT; s++)
            json_decref(task->searches[s]);
    }
    json_decref(run->walks);
    *run = (struct run){0};
}

bool run_is_empty(const struct run *run) {
    size_t parts = json_object_size(run->walks);
    for (size_t t = 0; t < TASK_COUNT; t++)
        parts += run->tasks[t].row_count;
    return parts == 0;
}

const struct run_row *task_row(const struct run_task *task, const char *name) {
    for (size_t r = 0; r < task->row_count; r++) {
        if (!strcmp(task->rows[r].name, name))
            return &task->rows[r];
    }
    return NULL;
}

const struct run_row *task_tested_row(const struct run_task *task, const char *name) {
    const struct run_row *row = task_row(task, name);
    return row && row->tested ? row : NULL;
}
