/* The final models, looked at closely: learning curves, ROC curves and confusions. */
#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DRAWN_CLASSES = 40, MAX_ROC_SAMPLES = 10000 };

/* Early epochs matter most, so later ones are drawn ever more sparsely. */
static void add_learning_series(struct document *document, const struct run_row *row,
                                const char *curve, const char *name, int colour) {
    size_t length = row_curve_length(row, curve);
    if (length < 2)
        return;
    document_series(document, name, PLOT_LINES, colour);
    for (size_t epoch = 0;; epoch = min_size(epoch + 1 + epoch / 8, length - 1)) {
        struct spread seeds = row_curve_at(row, curve, epoch);
        document_point(document, (double)epoch + 1, seeds.mean);
        document_band(document, seeds.worst, seeds.best);
        if (epoch == length - 1)
            break;
    }
}

static void add_learning_curve(struct document *document, const struct run_task *task,
                               const struct run_row *row) {
    document_block(document, "learning", "%s: retraining", task->title);
    document_plot(document, (struct plot_axis){"passes over the data (epoch + 1)", .log = true},
                  (struct plot_axis){.label = metric_title(task)});
    add_learning_series(document, row, "curve.test", "test", 1);
    add_learning_series(document, row, "curve.valid", "validation", 2);
    document_note(document, "The winner's mean over the seeds, and their range. A curve ends "
                            "where no seed makes an update any more, or at the last epoch.");
}

/* Lowers the threshold one distinct score at a time, and draws only where the curve may bend. */
static void add_roc_series(struct document *document, const struct run_row *row, int colour) {
    const struct population *test = &row->population;
    const json_t *scores = value_at(row_result(row), "held_out.scores");
    double totals[2] = {(double)(test->count - test->positives), (double)test->positives};
    double above[2] = {0}, threshold = INFINITY;
    document_series(document, row_title(row->name), PLOT_LINES, colour);
    document_point(document, 0, 0);
    while (above[0] + above[1] < (double)test->count) {
        double next = -INFINITY, tied[2] = {0};
        for (size_t i = 0; i < test->count; i++) {
            double score = json_number_value(json_array_get(scores, i));
            if (score < threshold && score > next) {
                next = score;
                tied[0] = tied[1] = 0;
            }
            tied[test->truth[i]] += score == next;
        }
        if (tied[1] > 0)
            document_point(document, above[0] / totals[0], above[1] / totals[1]);
        above[0] += tied[0];
        above[1] += tied[1];
        if (tied[1] > 0)
            document_point(document, above[0] / totals[0], above[1] / totals[1]);
        threshold = next;
    }
    document_point(document, 1, 1);
}

static void add_roc(struct document *document, const struct run *run, enum task_id id) {
    static const char *const methods[] = {"autohdc", "forest", "bayes", "notation", "walks"};
    document_block(document, "roc", "%s: ROC curves", run->tasks[id].title);
    document_plot(document, (struct plot_axis){.label = "false positive rate"},
                  (struct plot_axis){.label = "true positive rate"});
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const struct run_row *row = rival_row(run, id, methods[i]);
        if (row && row->population.count <= MAX_ROC_SAMPLES)
            add_roc_series(document, row, (int)i + 1);
    }
    document_series(document, NULL, PLOT_DASHED, 8);
    document_point(document, 0, 0);
    document_point(document, 1, 1);
    document_note(document, "On the test samples, held out; each method's first seed.");
}

static void add_confusion(struct document *document, const struct run_task *task,
                          const struct run_row *row) {
    json_t *classes = value_at(row_result(row), "classes");
    const json_t *predicted = value_at(row_result(row), "held_out.predicted");
    size_t count = json_array_size(classes);
    if (count > MAX_DRAWN_CLASSES)
        return;
    unsigned counts[MAX_DRAWN_CLASSES][MAX_DRAWN_CLASSES] = {0};
    for (size_t i = 0; i < row->population.count; i++)
        counts[row->population.truth[i]][json_integer_value(json_array_get(predicted, i))]++;
    /* Among many classes the diagonal would drown the errors. */
    bool errors_only = count > 8;
    json_t *cells = json_array();
    for (size_t i = 0; i < count * count; i++) {
        unsigned cell = counts[i / count][i % count];
        bool blank = errors_only && (!cell || i / count == i % count);
        json_array_append_new(cells, blank ? json_null() : json_integer(cell));
    }
    if (errors_only && row->held_out.seeds.worst == 1) {
        json_decref(cells);
        return;
    }
    document_block(document, "confusion", "%s: confusion matrix", task->title);
    document_plot(document, (struct plot_axis){.label = "predicted class"},
                  (struct plot_axis){.label = "true class"});
    document_heat_map(document, json_incref(classes), json_incref(classes), cells, 0);
    document_note(document, "Test samples of the winner's first seed, held out.%s",
                  errors_only ? " Only the errors are shown." : "");
}

void add_curves(struct document *document, const struct run *run) {
    document->section = "The final models";
    for (enum task_id id = 0; id < TASK_COUNT; id++) {
        const struct run_task *task = &run->tasks[id];
        const struct run_row *row = task_tested_row(task, "autohdc");
        if (!row)
            continue;
        add_learning_curve(document, task, row);
        if (task->roc_auc)
            add_roc(document, run, id);
        else
            add_confusion(document, task, row);
    }
    const struct run_row *clintox = task_tested_row(&run->tasks[TASK_CLINTOX], "autohdc");
    if (clintox)
        add_confusion(document, &run->tasks[TASK_CLINTOX], clintox);
}
