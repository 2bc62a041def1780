/* The extended search space: rows that go beyond the paper, and what each new key adds. */
#include "report/study_parts.h"

#include <math.h>
#include <string.h>

static const char ABLATED[] = "without-";

/* What this project set itself. The second is the paper's accuracy, at a quarter of the largest
 * dimension that the paper allows. */
static const struct goal {
    const char *row;
    uint32_t dim;
    double accuracy;
} goals[] = {{"extended", 20000, 0.996}, {"extended-small", 5000, 0.9907}};

static const struct run_row *validation_row(const struct run_task *task, const char *name) {
    char twin[128];
    snprintf(twin, sizeof twin, "%s-valid", name);
    const struct run_row *row = task_row(task, twin);
    return row && row->valid.count ? row : NULL;
}

double chosen_epochs(const struct run_task *task, const struct run_row *row) {
    const struct run_row *twin = validation_row(task, row->name);
    if (!twin || row->results)
        return real_at(row_result(row), "epochs");
    size_t best = 0;
    for (size_t epoch = 1; epoch < row_curve_length(twin, "curve.valid"); epoch++) {
        if (row_curve_at(twin, "curve.valid", epoch).mean >
            row_curve_at(twin, "curve.valid", best).mean)
            best = epoch;
    }
    return (double)best;
}

static void add_goal(struct document *document, const struct run_task *task,
                     const struct goal *goal) {
    const struct run_row *row = task_row(task, goal->row), *twin = validation_row(task, goal->row);
    struct arch arch;
    struct error ignored;
    if (!row || !arch_parse(row_spec(row), &arch, &ignored))
        return;
    const struct spread *test = row->tested ? &row->held_out.seeds : &row->paper.seeds;
    bool met = test->mean >= goal->accuracy && arch.dim <= goal->dim;
    const char *verdict = !row->tested ? "not tested" : met ? "met" : "missed";
    double epochs = chosen_epochs(task, row);
    document_row(document, "%s", row_title(goal->row));
    document_cell(document, "%u", arch.dim);
    document_cell(document, "%s", twin ? spread_label(task, &twin->valid).text : "");
    document_cell(document, "%s", spread_label(task, test).text);
    document_cell(document, "%s", score_label(task, test->best).text);
    document_cell(
        document, "%s",
        interval_label(task, score_interval(test->mean, &row->population, CONFIDENCE)).text);
    document_cell(document, "%s at D ≤ %u", score_label(task, goal->accuracy).text, goal->dim);
    document_cell(document, "%s", verdict);
    if (isnan(epochs))
        document_note(document, "%s: %s", row_title(goal->row), row_spec(row));
    else
        document_note(document, "%s: %.0f epochs of %s", row_title(goal->row), epochs,
                      row_spec(row));
    if (row->tested)
        document_finding(document,
                         "Languages in the extended space, at dimension %u: %s held out over %zu "
                         "seeds. The target of %s is %s.",
                         arch.dim, spread_label(task, test).text, test->count,
                         score_label(task, goal->accuracy).text, verdict);
}

static void add_ablation(struct document *document, const struct run_task *task) {
    const struct run_row *whole = task_row(task, "without-none");
    if (!whole || !whole->valid.count)
        return;
    document_block(document, "ablation", "%s: what each extension adds", task->title);
    document_header(document, "Without", "Validation", "Change (95% interval)", "Its share is",
                    NULL);
    for (const struct run_row *row = task->rows; row < task->rows + task->row_count; row++) {
        if (strncmp(row->name, ABLATED, strlen(ABLATED)) != 0 || row == whole ||
            !rows_comparable(whole, row))
            continue;
        bool used = strcmp(row_spec(row), row_spec(whole)) != 0;
        struct interval change =
            gap_interval(&row->held_out, &whole->held_out, &row->population, CONFIDENCE);
        document_row(document, "%s", row->name + strlen(ABLATED));
        document_cell(document, "%s", spread_label(task, &row->valid).text);
        document_cell(document, "%s", used ? gap_label(task, change).text : "");
        document_cell(document, "%s",
                      !used             ? "none: the winner does not use it"
                      : change.high < 0 ? "a gain"
                      : change.low > 0  ? "a loss"
                                        : "within the noise");
    }
    document_note(document,
                  "Each row sets keys of the winner back to the paper's behaviour, and tunes "
                  "nothing anew. After at most %.0f epochs, the winner's validation %s is %s: %s",
                  real_at(row_result(whole), "epochs"), metric_title(task),
                  spread_label(task, &whole->valid).text, row_spec(whole));
}

static void add_sizes(struct document *document, const struct run_task *task) {
    const struct run_row *row = task_row(task, "sizes");
    const json_t *episodes = row ? value_at(row->search, "episodes") : NULL;
    if (!episodes)
        return;
    document_block(document, "sizes", "%s: score against dimension", task->title);
    document_plot(document, (struct plot_axis){"dimension", .log = true},
                  (struct plot_axis){.label = "validation score, as the search's reward"});
    document_series(document, NULL, PLOT_LINES_POINTS, 1);
    for (size_t i = 0; i < json_array_size(episodes); i++) {
        struct arch arch;
        struct error ignored;
        if (arch_parse(string_at(json_array_get(episodes, i), "arch"), &arch, &ignored))
            document_point(document, arch.dim, real_at(json_array_get(episodes, i), "reward"));
    }
    document_note(document, "The extended space's winner, with only its dimension changed.");
}

void add_extended(struct document *document, const struct run *run) {
    const struct run_task *languages = &run->tasks[TASK_LANGUAGES];
    document->section = "Beyond the paper: the extended space";
    document_block(document, "extended", "Languages, with every choice made on validation data");
    document_header(document, "Model", "D", "Validation", "Held-out test", "Best", "95% interval",
                    "Target", "Verdict", NULL);
    add_goal(document, languages, &goals[0]);
    add_goal(document, languages, &goals[1]);
    for (enum task_id id = 0; id < TASK_COUNT; id++) {
        const struct run_row *rivals[MAX_RIVALS] = {
            rival_row(run, id, "extended"), rival_row(run, id, "extended-small"),
            rival_row(run, id, "autohdc"), rival_row(run, id, "forest"),
            rival_row(run, id, "bayes")};
        add_comparison(document, &run->tasks[id], "extended", rivals);
        if (id != TASK_LANGUAGES && rivals[0])
            document_note(document, "AutoHDC is the paper's space. The extended winner on %s: %s",
                          run->tasks[id].title, row_spec(rivals[0]));
    }
    for (size_t t = 0; t < TASK_COUNT; t++)
        add_ablation(document, &run->tasks[t]);
    for (size_t t = 0; t < TASK_COUNT; t++)
        add_sizes(document, &run->tasks[t]);
}
