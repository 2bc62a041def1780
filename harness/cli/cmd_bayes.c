#include "cli/experiment.h"
#include "search/bayes.h"

static int run(int argc, char **argv) {
    struct experiment experiment = {.split_seed = 1, .validate = true, .keep_whole = true};
    uint64_t longest = 6;
    const struct cli_option options[] = {
        {"longest", 0, "N", "try grams of 1 to N tokens (default 6)", .count = &longest, .min = 1,
         .max = MAX_BAYES_GRAM},
        EXPERIMENT_OPTIONS(experiment),
        {0},
    };
    const struct cli_syntax syntax = {
        "bayes DATA [options]",
        "A baseline: multinomial naive Bayes on character n-grams, with the length and smoothing\n"
        "chosen on the validation rows. Without any, it chooses on a fifth of the training\n"
        "samples, then learns from them all.",
        options,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);

    struct error error;
    if (!experiment_load(&cli, &experiment, &error))
        return cli_fail(&error);
    struct bayes_plan plan = {longest, experiment.split_seed, task_whole(&experiment.task)};
    json_t *result = bayes_run(&plan, &experiment.task.parts, &cli.compute, &error);
    return experiment_finish(&cli, &experiment, result, &error);
}

const struct command bayes_command = {"bayes", "score naive Bayes on n-grams, as a baseline", run};
