#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

struct label score_label(const struct run_task *task, double score) {
    struct label label = {""};
    if (!isnan(score))
        snprintf(label.text, sizeof label.text, task->roc_auc ? "%.4f" : "%.2f%%",
                 task->roc_auc ? score : 100 * score);
    return label;
}

struct label spread_label(const struct run_task *task, const struct spread *spread) {
    struct label label = score_label(task, spread->mean);
    size_t used = strlen(label.text);
    if (spread->count > 1)
        snprintf(label.text + used, sizeof label.text - used, " ± %.*f", task->roc_auc ? 4 : 2,
                 spread->deviation * (task->roc_auc ? 1 : 100));
    return label;
}

struct label interval_label(const struct run_task *task, struct interval interval) {
    struct label label = {""};
    double scale = task->roc_auc ? 1 : 100;
    if (!isnan(interval.low))
        snprintf(label.text, sizeof label.text, task->roc_auc ? "%.3f to %.3f" : "%.2f to %.2f%%",
                 scale * interval.low, scale * interval.high);
    return label;
}

struct label gap_label(const struct run_task *task, struct interval gap) {
    struct label label = {""};
    double scale = task->roc_auc ? 1 : 100;
    int digits = task->roc_auc ? 4 : 2;
    if (isnan(gap.low))
        snprintf(label.text, sizeof label.text, "%+.*f", digits, scale * gap.estimate);
    else
        snprintf(label.text, sizeof label.text, "%+.*f (%+.*f to %+.*f)", digits,
                 scale * gap.estimate, digits, scale * gap.low, digits, scale * gap.high);
    return label;
}

const char *row_title(const char *name) {
    static const char *const titles[][2] = {
        {"autohdc", "AutoHDC"},
        {"molehd", "MoleHD"},
        {"random-indexing", "Random Indexing"},
        {"reec", "REEC"},
        {"forest", "Random forest"},
        {"bayes", "Naive Bayes"},
        {"notation", "Notation rule"},
        {"walks", "Walk kernel"},
        {"extended", "Extended"},
        {"extended-small", "Extended (small)"},
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        if (!strcmp(name, titles[i][0]))
            return titles[i][1];
    }
    return name;
}

const char *row_spec(const struct run_row *row) {
    if (!strcmp(string_at(row_result(row), "method"), "hdc"))
        return string_at(row_result(row), "settings");
    return row ? string_at(row->search, "best.arch") : "";
}

struct interval valid_interval(const struct run_task *task, double score, double count) {
    if (!(count >= 1 && count < 0x1p32))
        return (struct interval){score, NAN, NAN};
    struct population population = {task->roc_auc, (size_t)count, 0, NULL};
    /* A search does not count its positives, but a result on the same part does. */
    for (size_t r = 0; r < task->row_count; r++) {
        const json_t *samples = value_at(row_result(&task->rows[r]), "samples");
        double positives = real_at(samples, "valid_positive");
        if (real_at(samples, "valid") == count && positives > 0 && positives < count)
            population.positives = (size_t)positives;
    }
    return score_interval(score, &population, CONFIDENCE);
}
