/* Tables 4 and 5 of the AutoHDC paper, with our figures beside its own. */
#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A line of the paper's table. A method without a row is one that hdlab does not rerun. */
struct quote {
    const char *row, *title;
    double valid, test;
};

static const struct quote table4[] = {
    {"autohdc", NULL, 0.9980, 0.9949}, {"molehd", NULL, NAN, 0.9870},
    {"forest", NULL, 0.8883, 0.7829},  {NULL, "GCN", 0.9880, 0.9065},
    {NULL, "D-MPNN", NAN, 0.8740},     {"bayes", NULL, NAN, NAN},
};

static const struct quote table5[] = {
    {"autohdc", NULL, 0.9777, 0.9907}, {"random-indexing", NULL, NAN, 0.9780},
    {"reec", NULL, NAN, 0.9710},       {NULL, "HyperSeed", NAN, 0.9100},
    {NULL, "SOMs", NAN, 0.9570},       {"bayes", NULL, NAN, NAN},
};

static const struct quote unpublished[] = {{"autohdc", NULL, NAN, NAN}, {"bayes", NULL, NAN, NAN}};

/* The lines of one method. Only the first bears its name. */
struct lines {
    struct document *document;
    const struct run_task *task;
    const char *title;
};

static void start_line(struct lines *lines, const char *what, double quoted) {
    document_row(lines->document, "%s", lines->title);
    document_cell(lines->document, "%s", what);
    document_cell(lines->document, "%s", score_label(lines->task, quoted).text);
    lines->title = "";
}

static void add_line(struct lines *lines, const char *what, double quoted,
                     const struct spread *ours, struct interval interval) {
    if (!ours->count)
        return;
    start_line(lines, what, quoted);
    document_cell(lines->document, "%s", spread_label(lines->task, ours).text);
    document_cell(lines->document, "%s",
                  score_label(lines->task, ours->count > 1 ? ours->best : NAN).text);
    document_cell(lines->document, "%s", interval_label(lines->task, interval).text);
    document_cell(lines->document, "rerun, %zu seed%s", ours->count, ours->count > 1 ? "s" : "");
}

static void add_quoted_line(struct lines *lines, const char *what, double quoted) {
    if (isnan(quoted))
        return;
    start_line(lines, what, quoted);
    for (int i = 0; i < 3; i++)
        document_cell(lines->document, "%s", "");
    document_cell(lines->document, "quoted");
}

static void add_validation(struct lines *lines, const struct run_row *row, double quoted) {
    const json_t *result = row_result(row);
    if (row->search) {
        struct spread reward = spread_at(value_at(row->search, "best.scores"), NULL);
        double count = real_at(row->search, "data.valid");
        add_line(lines, "validation, in the search", row->valid.count ? NAN : quoted, &reward,
                 valid_interval(lines->task, reward.mean, count));
    } else if (!row->valid.count) {
        add_quoted_line(lines, "validation", quoted);
    }
    add_line(lines, value_at(result, "curve") ? "validation, best epoch" : "validation", quoted,
             &row->valid,
             valid_interval(lines->task, row->valid.mean, real_at(result, "samples.valid")));
}

static void add_method(struct document *document, const struct run_task *task,
                       const struct quote *quote) {
    struct lines lines = {document, task, quote->row ? row_title(quote->row) : quote->title};
    const struct run_row *row = quote->row ? task_row(task, quote->row) : NULL;
    if (row)
        add_validation(&lines, row, quote->valid);
    else
        add_quoted_line(&lines, "validation", quote->valid);
    if (!row || !row->tested) {
        add_quoted_line(&lines, "test", quote->test);
        return;
    }
    bool retrained = real_at(row_result(row), "epochs") > 0;
    if (retrained)
        add_line(&lines, "test, paper protocol", quote->test, &row->paper.seeds,
                 row_interval(row, &row->paper));
    add_line(&lines, retrained ? "test, held out" : "test", retrained ? NAN : quote->test,
             &row->held_out.seeds, row_interval(row, &row->held_out));
}

static void add_budget_notes(struct document *document, const struct run_row *row) {
    if (!row)
        return;
    if (row->search)
        document_note(document,
                      "The search ran %zu episodes (the paper: 500) and tried %.0f "
                      "distinct architectures. The winner: %s",
                      json_array_size(value_at(row->search, "episodes")),
                      real_at(row->search, "distinct"), row_spec(row));
    else
        document_note(document, "No search was run. The architecture was given: %s", row_spec(row));
    if (!row->tested)
        return;
    document_note(document,
                  "It was retrained for up to %.0f epochs (the paper: 1000) and tested on %zu "
                  "samples. Under the paper protocol the test set picks the epoch; held out is %s.",
                  real_at(row_result(row), "epochs"), row->population.count,
                  row->valid.count ? "the best epoch on validation" : "the last epoch");
}

static void add_table(struct document *document, const struct run_task *task, const char *id,
                      const char *number, const struct quote *quotes, size_t count) {
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= quotes[i].row && task_row(task, quotes[i].row);
    if (!any)
        return;
    document_block(document, id, "%s%s, %s", number, task->title, metric_title(task));
    document_header(document, "Model", "Score", "Paper", "Ours, mean ± sd", "Best", "95% interval",
                    "Source", NULL);
    for (size_t i = 0; i < count; i++)
        add_method(document, task, &quotes[i]);
    add_budget_notes(document, task_row(task, "autohdc"));

    const struct run_row *row = task_tested_row(task, "autohdc");
    if (row && !isnan(quotes[0].test))
        document_finding(document,
                         "%s: the paper reports a test %s of %s. Under its protocol, with up to "
                         "%.0f epochs, we get %s "
                         "(best of %zu: %s); held out, %s (95%% interval %s).",
                         task->title, metric_title(task), score_label(task, quotes[0].test).text,
                         real_at(row_result(row), "epochs"),
                         spread_label(task, &row->paper.seeds).text, row->paper.seeds.count,
                         score_label(task, row->paper.seeds.best).text,
                         score_label(task, row->held_out.seeds.mean).text,
                         interval_label(task, row_interval(row, &row->held_out)).text);
}

void add_paper_tables(struct document *document, const struct run *run) {
    document->section = "The paper's tables";
    add_table(document, &run->tasks[TASK_CLINTOX], "table4", "Table 4. ", table4, COUNT_OF(table4));
    add_table(document, &run->tasks[TASK_LANGUAGES], "table5", "Table 5. ", table5,
              COUNT_OF(table5));
    document->section = "The bundled sample, which is not the paper's data";
    add_table(document, &run->tasks[TASK_SAMPLE_MOLECULES], "table4", "", unpublished,
              COUNT_OF(unpublished));
    add_table(document, &run->tasks[TASK_SAMPLE_LANGUAGES], "table5", "", unpublished,
              COUNT_OF(unpublished));
}
