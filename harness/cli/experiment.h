/* What the commands that train and score one method share: their data, and their output. */
#ifndef HDLAB_CLI_EXPERIMENT_H
#define HDLAB_CLI_EXPERIMENT_H

#include "cli/data_options.h"
#include "search/task.h"

/* Start from {.split_seed = 1}. */
struct experiment {
    struct data_source source;
    const char *test_path, *output;
    bool no_test;
    bool validate; /* set a fifth of the training samples aside, if none are marked `valid` */
    uint64_t split_seed;
    bool keep_whole; /* see task_make() */

    struct task task;
    double start;
};

#define EXPERIMENT_OPTIONS(experiment)                                                             \
    DATA_OPTIONS((experiment).source),                                                             \
        {"test", 0, "DATA", "the test samples (default: the rows whose split is test)",            \
         .text = &(experiment).test_path},                                                         \
        {"no-test", 0, NULL, "score no test samples", .flag = &(experiment).no_test},              \
        {"split-seed", 0, "N", "of the validation part, if one is set aside (default 1)",          \
         .count = &(experiment).split_seed},                                                       \
    {                                                                                              \
        "output", 'o', "FILE", "write the result, as JSON", .text = &(experiment).output           \
    }

/* Reads the first operand and the test samples. After a failure there is nothing to release. */
bool experiment_load(const struct cli *cli, struct experiment *experiment, struct error *error);

/* Prints and writes a result, or the error if it is NULL. Releases the result and the samples,
 * and returns the exit status. */
int experiment_finish(const struct cli *cli, struct experiment *experiment, json_t *result,
                      struct error *error);

#endif
