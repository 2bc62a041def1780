#include "cli/evaluation.h"

#include "base/json.h"
#include "base/memory.h"
#include "report/grid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A matrix grows with the square of the classes. Above these, the list of mistakes stands in. */
enum { MAX_MATRIX_CLASSES = 1000, MAX_PRINTED_CLASSES = 40, PRINTED_MISTAKES = 20 };

/* More text would spread the matrix too wide as headings, so the classes get numbers. */
enum { MAX_HEADING_BYTES = 100 };

static int by_classes(const void *left, const void *right) {
    const struct mistake *a = left, *b = right;
    return a->truth != b->truth ? (int)a->truth - (int)b->truth
                                : (int)a->predicted - (int)b->predicted;
}

static int commonest_first(const void *left, const void *right) {
    const struct mistake *a = left, *b = right;
    if (a->count == b->count)
        return by_classes(a, b);
    return a->count > b->count ? -1 : 1;
}

static bool list_mistakes(struct evaluation *evaluation, const uint32_t *predicted,
                          struct error *error) {
    const struct corpus *samples = evaluation->samples;
    struct mistake *list = allocate(samples->count, sizeof *list, error);
    if (!list)
        return false;
    size_t wrong = 0, kinds = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (samples->labels[i] != predicted[i])
            list[wrong++] = (struct mistake){samples->labels[i], predicted[i], 1};
    }
    qsort(list, wrong, sizeof *list, by_classes);
    for (size_t i = 0; i < wrong; i++) {
        if (kinds > 0 && by_classes(&list[kinds - 1], &list[i]) == 0)
            list[kinds - 1].count++;
        else
            list[kinds++] = list[i];
    }
    qsort(list, kinds, sizeof *list, commonest_first);
    evaluation->mistakes = list;
    evaluation->mistake_count = kinds;
    return true;
}

static bool summarise(struct evaluation *evaluation, const struct predictions *predictions,
                      struct error *error) {
    const uint32_t *truth = evaluation->samples->labels, *predicted = predictions->classes;
    size_t count = evaluation->samples->count, classes = evaluation->samples->class_count;
    evaluation->unknown_tokens = predictions->unknown_tokens;
    evaluation->accuracy = metric_accuracy(truth, predicted, count);
    if (classes == 2 &&
        !metric_roc_auc(truth, predictions->scores, count, &evaluation->roc_auc, error))
        return false;
    if (classes <= MAX_MATRIX_CLASSES) {
        evaluation->confusion = metric_confusion(truth, predicted, count, classes, error);
        if (!evaluation->confusion)
            return false;
    }
    evaluation->figures = metric_per_class(truth, predicted, count, classes, error);
    return evaluation->figures && list_mistakes(evaluation, predicted, error);
}

bool evaluate(const struct model *model, const struct corpus *samples,
              const struct compute *compute, struct evaluation *evaluation, struct error *error) {
    *evaluation = (struct evaluation){.samples = samples};
    struct predictor *predictor = predictor_create(model, compute, error);
    if (!predictor)
        return false;
    bool two = model->class_count == 2;
    struct predictions predictions = {
        .classes = allocate(samples->count, sizeof(uint32_t), error),
        .scores = two ? allocate(samples->count, sizeof(double), error) : NULL,
    };
    bool ok = predictions.classes && (predictions.scores || !two) &&
              predictor_run(predictor, samples, &predictions, error) &&
              summarise(evaluation, &predictions, error);
    free(predictions.classes);
    free(predictions.scores);
    predictor_free(predictor);
    return ok;
}

void evaluation_free(struct evaluation *evaluation) {
    free(evaluation->figures);
    free(evaluation->confusion);
    free(evaluation->mistakes);
}

static void add_share(struct grid *grid, double share) {
    if (isnan(share))
        grid_cell(grid, "-");
    else
        grid_cell(grid, "%.4f", share);
}

static bool print_classes(const struct evaluation *evaluation, struct error *error) {
    struct grid grid = {.columns = 5};
    grid_cells(&grid, "class", "samples", "precision", "recall", "F1", NULL);
    for (size_t c = 0; c < evaluation->samples->class_count; c++) {
        const struct class_figures *figures = &evaluation->figures[c];
        grid_cell(&grid, "%s", evaluation->samples->classes[c]);
        grid_cell(&grid, "%zu", figures->samples);
        add_share(&grid, figures->precision);
        add_share(&grid, figures->recall);
        add_share(&grid, figures->f1);
    }
    putchar('\n');
    return grid_finish(&grid, GRID_TEXT, stdout, error);
}

static bool print_matrix(const struct evaluation *evaluation, struct error *error) {
    char *const *labels = evaluation->samples->classes;
    size_t classes = evaluation->samples->class_count, headings = 0;
    for (size_t c = 0; c < classes; c++)
        headings += strlen(labels[c]);
    bool numbered = headings > MAX_HEADING_BYTES;
    struct grid grid = {.columns = 1 + classes};
    grid_cells(&grid, "", NULL);
    for (size_t c = 0; c < classes; c++) {
        if (numbered)
            grid_cell(&grid, "#%zu", c + 1);
        else
            grid_cell(&grid, "%s", labels[c]);
    }
    for (size_t row = 0; row < classes; row++) {
        if (numbered)
            grid_cell(&grid, "#%zu %s", row + 1, labels[row]);
        else
            grid_cell(&grid, "%s", labels[row]);
        for (size_t c = 0; c < classes; c++)
            grid_cell(&grid, "%zu", evaluation->confusion[row * classes + c]);
    }
    puts("\nconfusion matrix: a row for each true class, a column for each predicted one");
    return grid_finish(&grid, GRID_TEXT, stdout, error);
}

static bool print_mistakes(const struct evaluation *evaluation, struct error *error) {
    char *const *labels = evaluation->samples->classes;
    struct grid grid = {.columns = 3};
    grid_cells(&grid, "class", "taken for", "samples", NULL);
    for (size_t i = 0; i < min_size(evaluation->mistake_count, PRINTED_MISTAKES); i++) {
        const struct mistake *mistake = &evaluation->mistakes[i];
        grid_cells(&grid, labels[mistake->truth], labels[mistake->predicted], NULL);
        grid_cell(&grid, "%zu", mistake->count);
    }
    puts("\ncommonest mistakes (--json lists all)");
    return grid_finish(&grid, GRID_TEXT, stdout, error);
}

bool evaluation_print(const struct evaluation *evaluation, struct error *error) {
    const struct corpus *samples = evaluation->samples;
    printf("samples   %zu\naccuracy  %.4f\n", samples->count, evaluation->accuracy);
    if (samples->class_count == 2 && isnan(evaluation->roc_auc))
        puts("ROC-AUC   none: one class has no sample");
    else if (samples->class_count == 2)
        printf("ROC-AUC   %.4f (positive class: %s)\n", evaluation->roc_auc, samples->classes[1]);
    if (!print_classes(evaluation, error))
        return false;
    if (samples->class_count <= MAX_PRINTED_CLASSES)
        return print_matrix(evaluation, error);
    return evaluation->mistake_count == 0 || print_mistakes(evaluation, error);
}

static json_t *classes_json(const struct evaluation *evaluation) {
    json_t *list = json_array();
    for (size_t c = 0; c < evaluation->samples->class_count; c++) {
        const struct class_figures *figures = &evaluation->figures[c];
        json_array_append_new(
            list, json_pack("{ss sI sI sI so so so}", "label", evaluation->samples->classes[c],
                            "samples", (json_int_t)figures->samples, "predicted",
                            (json_int_t)figures->predicted, "correct", (json_int_t)figures->correct,
                            "precision", real_or_null(figures->precision), "recall",
                            real_or_null(figures->recall), "f1", real_or_null(figures->f1)));
    }
    return list;
}

static json_t *matrix_json(const struct evaluation *evaluation) {
    if (!evaluation->confusion)
        return json_null();
    size_t classes = evaluation->samples->class_count;
    const size_t *cell = evaluation->confusion;
    json_t *rows = json_array();
    for (size_t truth = 0; truth < classes; truth++) {
        json_t *row = json_array();
        for (size_t c = 0; c < classes; c++)
            json_array_append_new(row, json_integer((json_int_t)*cell++));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *mistakes_json(const struct evaluation *evaluation) {
    char *const *labels = evaluation->samples->classes;
    json_t *list = json_array();
    for (size_t i = 0; i < evaluation->mistake_count; i++) {
        const struct mistake *mistake = &evaluation->mistakes[i];
        json_array_append_new(list, json_pack("{ss ss sI}", "label", labels[mistake->truth],
                                              "predicted", labels[mistake->predicted], "count",
                                              (json_int_t)mistake->count));
    }
    return list;
}

json_t *evaluation_json(const struct evaluation *evaluation) {
    const struct corpus *samples = evaluation->samples;
    json_t *roc_auc = samples->class_count == 2 ? real_or_null(evaluation->roc_auc) : NULL;
    return json_pack("{sI sf so* so so so sI}", "samples", (json_int_t)samples->count, "accuracy",
                     evaluation->accuracy, "roc_auc", roc_auc, "per_class",
                     classes_json(evaluation), "confusion", matrix_json(evaluation), "mistakes",
                     mistakes_json(evaluation), "unknown_tokens",
                     (json_int_t)evaluation->unknown_tokens);
}
