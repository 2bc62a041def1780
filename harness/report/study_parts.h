/* The parts of a summary, and the wording that they share. Each adds what the run has data for. */
#ifndef HDLAB_REPORT_STUDY_PARTS_H
#define HDLAB_REPORT_STUDY_PARTS_H

#include "hdc/arch.h"
#include "report/document.h"
#include "report/run.h"

void add_paper_tables(struct document *document, const struct run *run);
void add_audit(struct document *document, const struct run *run);
void add_strategies(struct document *document, const struct run *run);
void add_figure1(struct document *document, const struct run *run);
void add_curves(struct document *document, const struct run *run);
void add_extended(struct document *document, const struct run *run);
void add_walks(struct document *document, const struct run *run);

/* What depends on the clock, and so stays apart. */
void add_timings(struct document *document, const struct run *run);

/* A table of the rows' held-out scores, and of which gaps the data supports. Rows that are NULL,
 * or of other samples than the first, are left out. */
enum { MAX_RIVALS = 8 };
void add_comparison(struct document *document, const struct run_task *task, const char *id,
                    const struct run_row *const rivals[MAX_RIVALS]);

/* The forest and the walk kernels see no notation, so one run of theirs serves both of ClinTox's
 * spellings. Otherwise this is task_tested_row(). */
const struct run_row *rival_row(const struct run *run, enum task_id task, const char *name);

/* The epochs that a row's results were given or, before it has any, the best epoch of the mean
 * curve of the row "NAME-valid". NAN if there is neither. */
double chosen_epochs(const struct run_task *task, const struct run_row *row);

/* The row's architecture, from its results or its search; "" if it has none. */
const char *row_spec(const struct run_row *row);

/* A ROC-AUC has four decimals, and an accuracy is in per cent, as in the paper. NAN gives "". */
struct label {
    char text[96];
};
struct label score_label(const struct run_task *task, double score);
struct label spread_label(const struct run_task *task, const struct spread *spread);
struct label interval_label(const struct run_task *task, struct interval interval);
struct label gap_label(const struct run_task *task, struct interval gap);
const char *row_title(const char *name);

static inline const char *metric_title(const struct run_task *task) {
    return task->roc_auc ? "ROC-AUC" : "accuracy";
}

/* The interval of a score on `count` validation samples of the task. */
struct interval valid_interval(const struct run_task *task, double score, double count);

#endif
