#include "cli/experiment.h"

#include "base/file.h"
#include "base/paths.h"
#include "data/classes.h"
#include "report/run_row.h"

#include <stdlib.h>

static bool load_parts(const struct cli *cli, struct experiment *experiment, struct error *error) {
    struct dataset dataset;
    if (!data_load(cli, &experiment->source, &dataset, error))
        return false;
    bool ok = true;
    if (experiment->validate) {
        struct split_rule rule = {.seed = experiment->split_seed};
        ok = task_make(&dataset, &rule, experiment->keep_whole, &experiment->task, error);
    } else {
        experiment->task.parts = dataset.parts;
        dataset.parts = (struct split){0};
    }
    dataset_free(&dataset);
    return ok || FAIL_WITHIN(error, "%s", experiment->source.path);
}

static bool load_test(const struct cli *cli, struct experiment *experiment, struct error *error) {
    struct split *split = &experiment->task.parts;
    if (experiment->no_test || experiment->test_path)
        corpus_free(&split->test);
    if (!experiment->test_path)
        return true;
    struct data_source source = experiment->source;
    source.path = experiment->test_path;
    struct trained_on training = {split->train.mode, split->train.classes,
                                  split->train.class_count};
    return data_load_scored(cli, &source, NULL, training, &split->test, NULL, error);
}

static bool has_every_class(const struct corpus *part, const char *name, struct error *error) {
    size_t *sizes = corpus_class_sizes(part, error);
    bool ok = sizes != NULL;
    for (size_t c = 0; ok && c < part->class_count; c++) {
        if (!sizes[c])
            ok = FAIL(error, "no %s sample has the label '%s'", name, part->classes[c]);
    }
    free(sizes);
    return ok;
}

static bool check_parts(const struct split *split, struct error *error) {
    if (split->train.class_count < 2)
        return FAIL(error, "there is only one class; at least two are needed");
    if (!split->valid.count && !split->test.count)
        return FAIL(error, "there is nothing to score: add a column `split` with valid or test "
                           "rows, or see --test and the other options");
    if (!has_every_class(&split->train, "training", error))
        return false;
    if (split->train.class_count == 2 &&
        ((split->valid.count && !has_every_class(&split->valid, "validation", error)) ||
         (split->test.count && !has_every_class(&split->test, "test", error))))
        return FAIL_WITHIN(error, "ROC-AUC needs both classes");
    return true;
}

static bool check_output(const struct experiment *experiment, struct error *error) {
    const char *output = experiment->output;
    if (paths_name_one_file(output, experiment->source.path) ||
        (experiment->test_path && paths_name_one_file(output, experiment->test_path)))
        return FAIL(error, "%s: the result would overwrite the data", output);
    return file_check_writable(output, error);
}

bool experiment_load(const struct cli *cli, struct experiment *experiment, struct error *error) {
    experiment->start = clock_seconds();
    experiment->source.path = cli->operands[0];
    if (experiment->no_test && experiment->test_path)
        return FAIL(error, "--test and --no-test contradict each other");
    if (experiment->output && !check_output(experiment, error))
        return false;
    bool ok = load_parts(cli, experiment, error) && load_test(cli, experiment, error) &&
              (check_parts(&experiment->task.parts, error) ||
               FAIL_WITHIN(error, "%s", experiment->source.path));
    if (!ok)
        task_free(&experiment->task);
    return ok;
}

static void print_score(const char *name, const json_t *outcome, struct interval score,
                        const struct population *population) {
    printf("%-22s%s %.4f (95%% interval %.4f to %.4f), %zu samples", name,
           population->roc_auc ? "ROC-AUC" : "accuracy", score.estimate, score.low, score.high,
           population->count);
    if (value_at(outcome, "epoch"))
        printf(", epoch %.0f", real_at(outcome, "epoch"));
    putchar('\n');
}

static bool print_result(json_t *result, const struct corpus *valid, struct error *error) {
    struct run_row row = {0};
    if (!row_add_result(&row, result, error) || !row_measure(&row, error)) {
        run_row_free(&row);
        return false;
    }
    const json_t *held_out = value_at(result, "held_out");
    printf("%-22s%s\n", "settings", string_at(result, "settings"));
    if (valid->count) {
        size_t positives = (size_t)json_integer_value(value_at(result, "samples.valid_positive"));
        struct population population = {row.population.roc_auc, valid->count, positives, NULL};
        print_score("validation", held_out, score_interval(row.valid.mean, &population, CONFIDENCE),
                    &population);
    }
    if (row.tested)
        print_score("test, held out", held_out, row_interval(&row, &row.held_out), &row.population);
    if (row.paper.seeds.count)
        print_score("test, paper protocol", value_at(result, "paper"),
                    row_interval(&row, &row.paper), &row.population);
    run_row_free(&row);
    return true;
}

int experiment_finish(const struct cli *cli, struct experiment *experiment, json_t *result,
                      struct error *error) {
    json_object_set_new(result, "timing",
                        json_pack("{sfsssi}", "seconds", clock_seconds() - experiment->start, "isa",
                                  cli->compute.kernels->name, "threads", cli->compute.threads));
    bool ok = result && (!experiment->output ||
                         object_write(experiment->output, result, JSON_COMPACT, error));
    if (ok && cli->json)
        cli_print_json(json_incref(result));
    else if (ok)
        ok = print_result(result, &experiment->task.parts.valid, error);
    json_decref(result);
    task_free(&experiment->task);
    return ok ? EXIT_DONE : cli_fail(error);
}
