#include "cli/experiment.h"
#include "search/notation.h"

static int run(int argc, char **argv) {
    struct experiment experiment = {.split_seed = 1, .validate = true};
    const struct cli_option options[] = {EXPERIMENT_OPTIONS(experiment), {0}};
    const struct cli_syntax syntax = {
        "notation DATA [options]",
        "Scores a fixed rule that looks only at how a SMILES spells its rings. A ROC-AUC far from\n"
        "0.5, which moves when the SMILES are made canonical, means that notation leaks the label.",
        options,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);

    struct error error;
    if (!experiment_load(&cli, &experiment, &error))
        return cli_fail(&error);
    return experiment_finish(&cli, &experiment, notation_run(&experiment.task.parts, &error),
                             &error);
}

const struct command notation_command = {"notation", "test whether SMILES notation leaks the label",
                                         run};
