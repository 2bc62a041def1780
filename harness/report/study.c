#include "report/study.h"

#include "base/file.h"
#include "base/memory.h"
#include "report/study_parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SUMMARY_FORMAT "hdlab-tables"
enum { SUMMARY_VERSION = 1 };

static json_t *score_json(const struct run_row *row, const char *path, struct interval interval) {
    struct spread seeds = spread_at(row->results, path);
    if (!seeds.count)
        return NULL;
    json_t *each = json_array();
    for (size_t i = 0; i < json_array_size(row->results); i++)
        json_array_append(each, value_at(json_array_get(row->results, i), path));
    return json_pack("{sf so sf so so so}", "mean", seeds.mean, "sd", real_or_null(seeds.deviation),
                     "best", seeds.best, "low", real_or_null(interval.low), "high",
                     real_or_null(interval.high), "each", each);
}

static json_t *row_json(const struct run_task *task, const struct run_row *row) {
    const json_t *first = row_result(row);
    json_t *seeds = first ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(row->results); i++)
        json_array_append(seeds, value_at(json_array_get(row->results, i), "seed"));
    struct interval valid = valid_interval(task, row->valid.mean, real_at(first, "samples.valid"));
    double epochs = chosen_epochs(task, row);
    return json_pack("{ss sO* so* so* sO* so* so* so*}", "settings",
                     first ? string_at(first, "settings") : row_spec(row), "software",
                     value_at(first, "software"), "epochs",
                     epochs >= 0 && epochs < 0x1p32 ? json_integer((json_int_t)epochs) : NULL,
                     "seeds", seeds, "reward", value_at(row->search, "best.reward"), "valid",
                     score_json(row, "held_out.valid", valid), "held_out",
                     score_json(row, "held_out.test", row_interval(row, &row->held_out)), "paper",
                     score_json(row, "paper.test", row_interval(row, &row->paper)));
}

static json_t *scores_json(const struct run *run) {
    json_t *tasks = json_object();
    for (const struct run_task *task = run->tasks; task < run->tasks + TASK_COUNT; task++) {
        if (!task->row_count)
            continue;
        json_t *rows = json_object();
        for (const struct run_row *row = task->rows; row < task->rows + task->row_count; row++)
            json_object_set_new(rows, row->name, row_json(task, row));
        json_object_set_new(tasks, task->folder, rows);
    }
    const char *set, *kernel;
    json_t *cells, *cell, *walks = json_object();
    json_object_foreach(run->walks, set, cells) {
        json_t *kept = json_object();
        json_object_foreach(cells, kernel, cell) {
            json_object_set_new(kept, kernel,
                                json_pack("{sO sO* sO sO*}", "accuracy", value_at(cell, "accuracy"),
                                          "sd", value_at(cell, "sd"), "repeats",
                                          value_at(cell, "repeats"), "inner_folds",
                                          value_at(cell, "inner_folds")));
        }
        json_object_set_new(walks, set, kept);
    }
    if (json_object_size(walks))
        json_object_set(tasks, "walks", walks);
    json_decref(walks);
    return tasks;
}

static json_t *summarise(const struct run *run, struct error *error) {
    struct document results = {.blocks = json_array(), .findings = json_array()};
    add_paper_tables(&results, run);
    add_audit(&results, run);
    add_strategies(&results, run);
    add_curves(&results, run);
    add_figure1(&results, run);
    add_extended(&results, run);
    add_walks(&results, run);
    document_prune(&results);
    struct document timings = {.blocks = json_array()};
    add_timings(&timings, run);
    document_prune(&timings);
    json_t *summary =
        json_pack("{ss si so so so s{so}}", "format", SUMMARY_FORMAT, "version", SUMMARY_VERSION,
                  "findings", results.findings, "scores", scores_json(run), "blocks",
                  results.blocks, "timing", "blocks", timings.blocks);
    if (!summary)
        error_set(error, "out of memory");
    return summary;
}

static json_t *read_summary(const char *folder, struct error *error) {
    char *path = format_string(error, "%s/tables.json", folder);
    json_t *summary = NULL;
    if (path && access(path, F_OK) != 0)
        error_set(error, "%s: neither results nor a tables.json; give the folder of a run", folder);
    else if (path)
        summary = object_read(path, error);
    if (summary && (strcmp(string_at(summary, "format"), SUMMARY_FORMAT) != 0 ||
                    real_at(summary, "version") != SUMMARY_VERSION)) {
        error_set(error, "%s: not a file of `hdlab tables` in version %d", path, SUMMARY_VERSION);
        json_decref(summary);
        summary = NULL;
    }
    free(path);
    return summary;
}

json_t *study_summary(const char *folder, struct error *error) {
    struct run run;
    json_t *summary = NULL;
    if (run_load(folder, &run, error))
        summary = run_is_empty(&run) ? read_summary(folder, error) : summarise(&run, error);
    run_free(&run);
    return summary;
}

static bool print_json(const json_t *summary, FILE *stream, struct error *error) {
    bool ok = json_dumpf(summary, stream, SUMMARY_JSON_FLAGS) == 0 || ferror(stream);
    fputc('\n', stream);
    return ok || FAIL(error, "out of memory");
}

static bool print_markdown(const json_t *summary, FILE *stream, struct error *error) {
    fputs("# Results\n\nWritten by `hdlab tables`.\n\n", stream);
    return document_print(value_at(summary, "blocks"), NULL, GRID_MARKDOWN, stream, error);
}

/* What a later run needs to retrain the winners without searching. */
static bool print_winners(const json_t *summary, FILE *stream, struct error *error) {
    static const char *const searched[] = {"autohdc", "extended", "extended-small"};
    const char *task;
    json_t *rows;
    json_object_foreach(value_at(summary, "scores"), task, rows) {
        for (size_t i = 0; i < COUNT_OF(searched); i++) {
            const json_t *row = value_at(rows, searched[i]);
            struct arch arch;
            if (!value_at(row, "epochs"))
                continue;
            if (!arch_parse(string_at(row, "settings"), &arch, error))
                return FAIL_WITHIN(error, "%s/%s", task, searched[i]);
            fprintf(stream, "%s/%s\t%s\t%.0f\n", task, searched[i], arch_format(&arch).text,
                    real_at(row, "epochs"));
        }
    }
    return true;
}

static bool write_file(const json_t *summary, const char *folder, const char *name,
                       bool (*print)(const json_t *, FILE *, struct error *), struct error *error) {
    char *path = format_string(error, "%s/%s", folder, name);
    struct output output;
    bool opened = path && output_open(&output, path, error);
    free(path);
    if (opened && !print(summary, output.stream, error)) {
        output_discard(&output);
        return false;
    }
    return opened && output_commit(&output, error);
}

bool study_write(const json_t *summary, const char *folder, struct error *error) {
    return write_file(summary, folder, "tables.json", print_json, error) &&
           write_file(summary, folder, "tables.md", print_markdown, error) &&
           write_file(summary, folder, "winners.tsv", print_winners, error);
}
