/* hdlab graph final */
#include "cli/graph_commands.h"

#include "graph/validation.h"
#include "search/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A result needs only the classes of a split's samples, so these corpora have no tokens. */
static bool list_classes(const struct graphs *graphs, struct graph_list part, struct corpus *corpus,
                         struct error *error) {
    corpus->labels = allocate(part.count, sizeof *corpus->labels, error);
    corpus->classes = (char **)allocate(graphs->class_count, sizeof *corpus->classes, error);
    if (!corpus->labels || !corpus->classes)
        return false;
    for (; corpus->count < part.count; corpus->count++)
        corpus->labels[corpus->count] = graphs->classes[part.items[corpus->count]];
    for (size_t c = 0; c < graphs->class_count; c++) {
        corpus->classes[corpus->class_count++] =
            format_string(error, "%" PRId64, graphs->class_values[c]);
        if (!corpus->classes[c])
            return false;
    }
    return true;
}

static json_t *make_result(const struct graphs *graphs, const struct fixed_split *fixed,
                           const struct fixed_outcome *outcome, struct error *error) {
    struct walk_setting setting = outcome->setting;
    char tuning[64] = "", settings[128];
    if (graph_kernel_has_alpha(setting.kernel))
        snprintf(tuning, sizeof tuning, ",alpha=%g,beta=%g", setting.alpha, setting.beta);
    snprintf(settings, sizeof settings, "kernel=%s,length=%u%s,c=%g",
             graph_kernel_names[setting.kernel], setting.length, tuning, outcome->cost);
    struct split split = {0};
    json_t *result = NULL;
    if (list_classes(graphs, fixed->parts[GRAPH_TRAIN], &split.train, error) &&
        list_classes(graphs, fixed->parts[GRAPH_VALID], &split.valid, error) &&
        list_classes(graphs, fixed->parts[GRAPH_TEST], &split.test, error)) {
        struct outcome_scores scores = {
            outcome->valid, outcome->test, outcome->classifier->predicted,
            graphs->class_count == 2 ? outcome->classifier->scores : NULL};
        result = result_create("walks", settings, 1, &split);
        result_add_outcome(result, "held_out", &scores, &split);
    }
    split_free(&split);
    return result;
}

static json_t *score(const struct cli *cli, const struct walk_grid *grid, struct error *error) {
    struct graphs graphs;
    struct fixed_split split = {0};
    struct gram_set grams = {0};
    struct fitters fitters = {0};
    struct fixed_outcome outcome;
    bool ok = graphs_read(cli->operands[0], &graphs, error) &&
              fixed_split_read(cli->operands[0], &graphs, &split, error) &&
              gram_set_compute(&graphs, grid, &cli->compute, cli->quiet, &grams, error) &&
              fitters_open(&fitters, &graphs, &cli->compute, error) &&
              fixed_split_run(&fitters, &grams, &split, &outcome, error);
    json_t *result = ok ? make_result(&graphs, &split, &outcome, error) : NULL;
    fitters_close(&fitters);
    gram_set_free(&grams);
    fixed_split_free(&split);
    graphs_free(&graphs);
    return result;
}

int graph_final(int argc, char **argv) {
    struct graph_options chosen = GRAPH_DEFAULTS;
    const struct cli_option options[] = {GRAPH_OPTIONS(chosen, "the longest to try (default 5)"),
                                         {0}};
    const struct cli_syntax syntax = {
        "graph final FOLDER [options]",
        "Trains a C-SVM on the graphs that NAME_graph_split.txt marks `train`, chooses length,\n"
        "alpha, beta and C on those marked `valid`, and scores those marked `test` once. The\n"
        "score is ROC-AUC for two classes, else accuracy.",
        options,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct walk_grid grid = graph_options_grid(&chosen, &syntax);
    double start = clock_seconds();
    struct error error;
    json_t *result = score(&cli, &grid, &error);
    if (!result)
        return cli_fail(&error);
    json_object_set_new(result, "timing", json_pack("{sf}", "seconds", clock_seconds() - start));
    const json_t *scores = json_object_get(result, "held_out");
    if (cli.json)
        cli_print_json(json_incref(result));
    else
        printf("%s\n%s: %.4f on validation, %.4f on test\n",
               json_string_value(json_object_get(result, "settings")),
               json_string_value(json_object_get(result, "metric")),
               real_or_nan(json_object_get(scores, "valid")),
               real_or_nan(json_object_get(scores, "test")));
    json_decref(result);
    return EXIT_DONE;
}
