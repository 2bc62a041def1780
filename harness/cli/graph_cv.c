/* hdlab graph cv, and hdlab graph merge */
#include "cli/graph_commands.h"

#include "graph/cv_record.h"
#include "report/grid.h"

#include <stdlib.h>

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool print_folds(const json_t *outcomes, struct error *error) {
    static const char *const keys[] = {"repeat", "fold", "length",  "alpha",
                                       "beta",   "c",    "correct", "tested"};
    struct grid table = {0};
    for (size_t row = 0; row <= json_array_size(outcomes); row++) {
        const json_t *outcome = json_array_get(outcomes, row ? row - 1 : 0);
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            if (!json_object_get(outcome, keys[k]))
                continue;
            table.columns += row == 0;
            if (row == 0)
                grid_cell(&table, "%s", keys[k]);
            else
                grid_cell(&table, "%g", number_at(outcome, keys[k]));
        }
    }
    return grid_finish(&table, GRID_TEXT, stdout, error);
}

static void print_accuracy(const json_t *record) {
    const char *cut = json_string_value(json_object_get(record, "cut"));
    printf("accuracy %.2f%%", 100 * number_at(record, "accuracy"));
    if (number_at(record, "repeats") > 1)
        printf(", standard deviation %.2f", 100 * number_at(record, "sd"));
    printf("\nrepeats: %g, folds: %g of %d, inner folds: %g of %d%s%s\n",
           number_at(record, "repeats"), number_at(record, "folds"), OUTER_FOLDS,
           number_at(record, "inner_folds"), INNER_FOLDS, cut ? ", " : "", cut ? cut : "");
}

/* Prints the record and releases it, or prints the error if there is none. */
static int finish(const struct cli *cli, json_t *record, struct error *error) {
    bool ok = record != NULL;
    if (ok && cli->json)
        cli_print_json(json_incref(record));
    else if (ok && json_object_get(record, "accuracy"))
        print_accuracy(record);
    else if (ok)
        ok = print_folds(json_object_get(record, "outcomes"), error);
    json_decref(record);
    return ok ? EXIT_DONE : cli_fail(error);
}

static json_t *validate(const struct cli *cli, const struct walk_grid *grid,
                        const struct cv_plan *plan, size_t first, size_t count,
                        struct error *error) {
    double start = clock_seconds();
    struct graphs graphs = {0};
    struct gram_set grams = {0};
    struct fitters fitters = {0};
    struct fold_outcome *outcomes = allocate(count, sizeof *outcomes, error);
    bool ok = outcomes && graphs_read(cli->operands[0], &graphs, error) &&
              (cv_check(&graphs, error) || FAIL_WITHIN(error, "%s", cli->operands[0])) &&
              gram_set_compute(&graphs, grid, &cli->compute, cli->quiet, &grams, error) &&
              fitters_open(&fitters, &graphs, &cli->compute, error) &&
              cv_run(&fitters, &grams, plan, first, count, cli->quiet, outcomes, error);
    json_t *record =
        ok ? cv_record_create(&graphs, grid, plan, outcomes, count, clock_seconds() - start) : NULL;
    json_object_set_new(json_object_get(record, "timing"), "fits",
                        json_integer((json_int_t)fitters.fits));
    fitters_close(&fitters);
    gram_set_free(&grams);
    graphs_free(&graphs);
    free(outcomes);
    return record;
}

int graph_cv(int argc, char **argv) {
    struct graph_options chosen = GRAPH_DEFAULTS;
    uint64_t seed = 1, repeats = PAPER_REPEATS, folds = OUTER_FOLDS, inner_folds = INNER_FOLDS;
    uint64_t inner_size = 0, repeat = 0, fold = 0;
    const struct cli_option options[] = {
        GRAPH_OPTIONS(chosen, "the longest to try (default 5)"),
        {"seed", 0, "N", "of the folds (default 1)", .count = &seed, .max = INT64_MAX},
        {"repeats", 0, "N", "default 10", .count = &repeats, .min = 1, .max = MAX_REPEATS},
        {"folds", 0, "N", "test only on the first N of the 10 folds", .count = &folds, .min = 1,
         .max = OUTER_FOLDS},
        {"inner-folds", 0, "N", "choose by only the first N of the 5 inner folds",
         .count = &inner_folds, .min = 1, .max = INNER_FOLDS},
        {"inner-size", 0, "N", "train on at most N graphs while choosing", .count = &inner_size,
         .min = OUTER_FOLDS, .max = MAX_GRAPH_ITEMS},
        {"repeat", 0, "R", "run only this repeat, for hdlab graph merge", .count = &repeat,
         .min = 1},
        {"fold", 0, "F", "and only this fold of it", .count = &fold, .min = 1},
        {0}};
    const struct cli_syntax syntax = {
        "graph cv FOLDER [options]",
        "Scores a kernel by stratified, 10-fold, nested cross-validation of a C-SVM. Length,\n"
        "alpha, beta and C are chosen within each fold's training graphs.",
        options,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct walk_grid grid = graph_options_grid(&chosen, &syntax);
    if (repeat > repeats || fold > folds || (fold && !repeat))
        cli_usage_error(&syntax, "--repeat must be from 1 to %d, and --fold from 1 to %d with it",
                        (int)repeats, (int)folds);
    struct cv_plan plan = {seed, repeats, folds, inner_folds, inner_size};
    size_t first = (repeat ? repeat - 1 : 0) * folds + (fold ? fold - 1 : 0);
    size_t count = (repeat ? 1 : repeats) * (fold ? 1 : folds);
    struct error error;
    return finish(&cli, validate(&cli, &grid, &plan, first, count, &error), &error);
}

int graph_merge(int argc, char **argv) {
    const struct cli_syntax syntax = {
        "graph merge FOLDER [options]",
        "Joins the *.json files that `hdlab graph cv --repeat R [--fold F] --json` printed into\n"
        "the result of the whole cross-validation.",
        NULL,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct error error;
    return finish(&cli, cv_record_merge(cli.operands[0], &error), &error);
}
