/* The folder of a run, read into memory. docs/results.md lists its files; any may be absent. */
#ifndef HDLAB_REPORT_RUN_H
#define HDLAB_REPORT_RUN_H

#include "base/digest.h"
#include "report/run_row.h"

enum task_id {
    TASK_CLINTOX,
    TASK_CANONICAL,
    TASK_LANGUAGES,
    TASK_BBBP,
    TASK_SAMPLE_MOLECULES,
    TASK_SAMPLE_LANGUAGES,
    TASK_COUNT
};

enum { BY_CONTROLLER, BY_CHANCE, STRATEGY_COUNT };

struct run_task {
    const char *folder, *title;
    bool roc_auc;
    struct run_row *rows; /* by name */
    size_t row_count, row_capacity;
    json_t *searches[STRATEGY_COUNT]; /* arrays; the controller's begins with the paper's search */
    struct digest data;               /* of data.csv; empty if there is none */
};

struct run {
    struct run_task tasks[TASK_COUNT];
    json_t *walks; /* the cells, by data set and then by kernel */
};

/* Call run_free() even if this fails. */
bool run_load(const char *folder, struct run *run, struct error *error);
void run_free(struct run *run);
bool run_is_empty(const struct run *run);

/* NULL if there is none of that name. */
const struct run_row *task_row(const struct run_task *task, const char *name);

/* The same, and also NULL unless the row has results on test samples. */
const struct run_row *task_tested_row(const struct run_task *task, const char *name);

#endif
