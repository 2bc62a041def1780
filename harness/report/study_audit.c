/* Whether the paper's figures mean what they seem to: notation, epochs, and the size of the gaps.
 */
#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static const char *const molecule_methods[] = {"autohdc",  "molehd", "bayes",
                                               "notation", "forest", "walks"};
static const char *const language_methods[] = {"autohdc", "random-indexing", "reec", "bayes"};

const struct run_row *rival_row(const struct run *run, enum task_id task, const char *name) {
    const struct run_row *row = task_tested_row(&run->tasks[task], name);
    if (!row && task == TASK_CANONICAL && (!strcmp(name, "forest") || !strcmp(name, "walks")))
        return task_tested_row(&run->tasks[TASK_CLINTOX], name);
    return row;
}

static struct interval held_out_gap(const struct run_row *a, const struct run_row *b,
                                    double confidence) {
    return gap_interval(&a->held_out, &b->held_out, &a->population, confidence);
}

static void add_hash_note(struct document *document, const struct run_task *task) {
    if (*task->data.hex)
        document_note(document, "SHA-256 of %s/data.csv, which depends on RDKit's version: %s",
                      task->folder, task->data.hex);
}

/* With so few positives an interval is wide, and a plain count says as much. */
static void add_moves(struct document *document, const struct run_row *before,
                      const struct run_row *after) {
    size_t down = 0, up = 0;
    for (size_t i = 0; i < before->population.count; i++) {
        double change = after->held_out.shares[i] - before->held_out.shares[i];
        down += before->population.truth[i] && change < -1e-9;
        up += before->population.truth[i] && change > 1e-9;
    }
    document_cell(document, "%zu down, %zu up", down, up);
}

static void add_notation(struct document *document, const struct run *run) {
    const struct run_task *task = &run->tasks[TASK_CANONICAL];
    document_block(document, "notation", "ClinTox as published and in canonical SMILES");
    document_header(document, "Model", "As published", "Canonical", "Change (95% interval)",
                    "Toxic ones' ranks", "Canonical, paper protocol", NULL);
    for (size_t i = 0; task->row_count && i < COUNT_OF(molecule_methods); i++) {
        const struct run_row *before = rival_row(run, TASK_CLINTOX, molecule_methods[i]);
        const struct run_row *after = rival_row(run, TASK_CANONICAL, molecule_methods[i]);
        if (!rows_comparable(before, after))
            continue;
        document_row(document, "%s", row_title(before->name));
        document_cell(document, "%s", spread_label(task, &before->held_out.seeds).text);
        document_cell(document, "%s", spread_label(task, &after->held_out.seeds).text);
        bool unmoved = !memcmp(before->held_out.shares, after->held_out.shares,
                               before->population.count * sizeof *before->held_out.shares);
        document_cell(document, "%s",
                      unmoved ? "" : gap_label(task, held_out_gap(after, before, CONFIDENCE)).text);
        add_moves(document, before, after);
        document_cell(document, "%s", spread_label(task, &after->paper.seeds).text);
        if (i == 0)
            document_finding(document,
                             "With the same molecules rewritten as canonical SMILES, AutoHDC's "
                             "held-out ROC-AUC goes from %.4f to %.4f.",
                             before->held_out.seeds.mean, after->held_out.seeds.mean);
        if (!strcmp(before->name, "notation"))
            document_finding(document,
                             "A rule that looks only at how the SMILES are spelled scores %.4f on "
                             "ClinTox as published, and %.4f once they are canonical.",
                             before->held_out.seeds.mean, after->held_out.seeds.mean);
    }
    document_note(
        document,
        "Held-out test ROC-AUC, on the same molecules and split. ClinTox writes its toxic "
        "aromatic molecules as C1=CC=CC=C1 and the others as c1ccccc1; canonical SMILES "
        "spell both alike. Each method is tuned anew on them. The notation rule learns "
        "nothing: a lower-case atom scores 0, else C=C scores 1, else 0.5. The forest "
        "and the walk kernel read structure, so spelling cannot move them.");
    document_note(document, "The interval of a change allows for kinds of toxic molecule that so "
                            "small a test set may lack. The ranks count those that it has.");
    add_hash_note(document, task);
    if (rival_row(run, TASK_CANONICAL, "autohdc"))
        document_note(document, "The winner on canonical SMILES: %s",
                      row_spec(task_row(task, "autohdc")));
}

static void add_epoch_row(struct document *document, const struct run_task *task,
                          const char *name) {
    const struct run_row *row = task_tested_row(task, name);
    if (!row || !(real_at(row_result(row), "epochs") > 0))
        return;
    double most = 0;
    for (size_t s = 0; s < json_array_size(row->results); s++) {
        const json_t *result = json_array_get(row->results, s);
        most = fmax(most, real_at(result, "paper.test") - real_at(result, "held_out.test"));
    }
    double gain = row->paper.seeds.mean - row->held_out.seeds.mean;
    struct spread picked = spread_at(row->results, "paper.epoch");
    struct spread held = spread_at(row->results, "held_out.epoch");
    document_row(document, "%s", task->title);
    document_cell(document, "%s", row_title(name));
    document_cell(document, "%s", score_label(task, row->held_out.seeds.mean).text);
    document_cell(document, "%s", score_label(task, row->paper.seeds.mean).text);
    document_cell(document, "%s", gap_label(task, (struct interval){gain, NAN, NAN}).text);
    document_cell(document, "%s", gap_label(task, (struct interval){most, NAN, NAN}).text);
    document_cell(document, "%.0f to %.0f", held.worst, held.best);
    document_cell(document, "%.0f to %.0f", picked.worst, picked.best);
}

static void add_epochs(struct document *document, const struct run *run) {
    document_block(document, "epochs", "What it adds to let the test set pick the epoch");
    document_header(document, "Task", "Model", "Held out", "Picked", "Adds", "At most",
                    "Held-out epochs", "Picked epochs", NULL);
    for (size_t t = TASK_CLINTOX; t <= TASK_LANGUAGES; t++) {
        add_epoch_row(document, &run->tasks[t], "autohdc");
        add_epoch_row(document, &run->tasks[t], "molehd");
    }
    document_note(document, "Means over the seeds; 'at most' is the seed that gains most. Picking "
                            "can never lose, so a gain is no sign of a better model.");
}

static void add_beaten(struct document *document, const struct run_row *row,
                       const struct run_row *const *rows, size_t count, double confidence) {
    char list[MAX_RIVALS * 24] = "";
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(list);
        if (rows[i] != row && held_out_gap(row, rows[i], confidence).low > 0)
            snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "",
                     row_title(rows[i]->name));
    }
    document_cell(document, "%s", *list ? list : "none");
}

static const char *gap_verdict(const struct run_row *a, const struct run_row *b, double strict) {
    if (interval_excludes_zero(held_out_gap(a, b, strict)))
        return "supported";
    return interval_excludes_zero(held_out_gap(a, b, CONFIDENCE)) ? "weak" : "not supported";
}

void add_comparison(struct document *document, const struct run_task *task, const char *id,
                    const struct run_row *const rivals[MAX_RIVALS]) {
    const struct run_row *rows[MAX_RIVALS];
    size_t count = 0;
    for (size_t i = 0; i < MAX_RIVALS; i++) {
        if (rows_comparable(rivals[0], rivals[i]))
            rows[count++] = rivals[i];
    }
    if (count < 2)
        return;
    bool extended = !strcmp(id, "extended");
    size_t pairs = count * (count - 1) / 2;
    double strict = 1 - (1 - CONFIDENCE) / (double)pairs;
    document_block(document, id, "%s: %s", task->title,
                   extended ? "the extended space beside its rivals"
                            : "which gaps the data supports");
    document_header(document, "Model", "Held-out test", "95% interval", NULL);
    document_cell(document, "%s's lead (95%%)", row_title(rows[0]->name));
    document_cell(document, "That gap is");
    document_cell(document, "Clearly ahead of");
    for (size_t i = 0; i < count; i++) {
        const struct run_row *row = rows[i];
        document_row(document, "%s", row_title(row->name));
        document_cell(document, "%s", spread_label(task, &row->held_out.seeds).text);
        document_cell(document, "%s", interval_label(task, row_interval(row, &row->held_out)).text);
        document_cell(document, "%s",
                      i ? gap_label(task, held_out_gap(rows[0], row, CONFIDENCE)).text : "");
        document_cell(document, "%s", i ? gap_verdict(rows[0], row, strict) : "");
        add_beaten(document, row, rows, count, strict);
    }
    const struct population *test = &rows[0]->population;
    if (test->roc_auc)
        document_note(document, "ROC-AUC on %zu test samples, %zu of them positive.", test->count,
                      test->positives);
    else
        document_note(document, "Accuracy on %zu test samples; gaps are in points.", test->count);
    document_note(document,
                  "Gaps are paired. 'Supported' and 'clearly ahead' hold after Bonferroni's "
                  "correction for the table's %zu pair%s; 'weak' holds only without it. A gap that "
                  "is not supported may still be real: these samples cannot tell.",
                  pairs, pairs > 1 ? "s" : "");
    if (extended)
        add_hash_note(document, task);
}

static void add_gaps(struct document *document, const struct run *run, enum task_id task,
                     const char *const *methods, size_t count) {
    const struct run_row *rivals[MAX_RIVALS] = {NULL};
    for (size_t i = 0; i < count; i++)
        rivals[i] = rival_row(run, task, methods[i]);
    add_comparison(document, &run->tasks[task], "gaps", rivals);
}

static void add_bayes_finding(struct document *document, const struct run_task *task) {
    const struct run_row *ours = task_tested_row(task, "autohdc");
    const struct run_row *bayes = task_tested_row(task, "bayes");
    if (rows_comparable(ours, bayes))
        document_finding(document,
                         "%s: naive Bayes on character n-grams, which the paper omits, scores %s. "
                         "Its lead over AutoHDC, in points, is %s.",
                         task->title, score_label(task, bayes->held_out.seeds.mean).text,
                         gap_label(task, held_out_gap(bayes, ours, CONFIDENCE)).text);
}

/* Each method's held-out score with its interval, on the tasks first .. last side by side. */
static void add_overview(struct document *document, const struct run *run, enum task_id first,
                         enum task_id last, const char *const *methods, size_t count) {
    const char *shown[MAX_RIVALS];
    size_t places = 0;
    for (size_t i = 0; i < count; i++) {
        if (rival_row(run, first, methods[i]))
            shown[places++] = methods[i];
    }
    if (places < 2)
        return;
    document_block(document, "overview", "%s at a glance", run->tasks[first].title);
    document_plot(document, (struct plot_axis){.label = ""},
                  (struct plot_axis){.label = metric_title(&run->tasks[first])});
    for (size_t i = 0; i < places; i++)
        document_tick(document, row_title(shown[i]));
    for (enum task_id id = first; id <= last; id++) {
        if (!run->tasks[id].row_count)
            continue;
        document_series(document, first == last ? NULL : run->tasks[id].title, PLOT_POINTS,
                        1 + (int)(id - first));
        for (size_t i = 0; i < places; i++) {
            const struct run_row *row = rival_row(run, id, shown[i]);
            struct interval score =
                row ? row_interval(row, &row->held_out) : (struct interval){NAN, NAN, NAN};
            double offset = 0.24 * ((double)id - (first + last) / 2.0);
            document_point(document, (double)i + offset, score.estimate);
            document_band(document, score.low, score.high);
        }
    }
    document_note(document, "Held-out test scores, with their 95%% intervals.");
}

void add_audit(struct document *document, const struct run *run) {
    document->section = "Audit";
    add_overview(document, run, TASK_CLINTOX, TASK_CANONICAL, molecule_methods,
                 COUNT_OF(molecule_methods));
    add_overview(document, run, TASK_LANGUAGES, TASK_LANGUAGES, language_methods,
                 COUNT_OF(language_methods));
    add_notation(document, run);
    add_epochs(document, run);
    add_gaps(document, run, TASK_CLINTOX, molecule_methods, COUNT_OF(molecule_methods));
    add_gaps(document, run, TASK_CANONICAL, molecule_methods, COUNT_OF(molecule_methods));
    add_gaps(document, run, TASK_LANGUAGES, language_methods, COUNT_OF(language_methods));
    add_bayes_finding(document, &run->tasks[TASK_LANGUAGES]);
}
