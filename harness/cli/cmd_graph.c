#include "cli/graph_commands.h"

#include <stdio.h>

static const struct command subcommands[] = {
    {"gram", "write Gram matrices for LIBSVM, or one graph's kernels of vertices", graph_gram},
    {"cv", "score a kernel by nested cross-validation", graph_cv},
    {"merge", "join the folds of a cross-validation that ran in parts", graph_merge},
    {"final", "score a kernel on a fixed training, validation and test split", graph_final},
};

struct walk_grid graph_options_grid(const struct graph_options *options,
                                    const struct cli_syntax *syntax) {
    enum graph_kernel kernel;
    struct error error;
    if (!graph_kernel_parse(options->kernel, &kernel, &error))
        cli_usage_error(syntax, "%s", error.message);
    return walk_grid_paper(kernel, (unsigned)options->length);
}

static int run(int argc, char **argv) {
    char description[1024] = "Walk kernels on graphs in TUDataset's format. The actions are:\n";
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (argc > 1 && strcmp(argv[1], subcommands[i].name) == 0)
            return subcommands[i].run(argc - 1, argv + 1);
        size_t used = strlen(description);
        snprintf(description + used, sizeof description - used, "  %-6s %s\n%s",
                 subcommands[i].name, subcommands[i].summary,
                 i + 1 < COUNT_OF(subcommands) ? "" : "Add --help to an action for its options.");
    }
    const struct cli_syntax syntax = {"graph gram|cv|merge|final FOLDER [options]", description,
                                      .min_operands = 1};
    if (argc > 1 && argv[1][0] != '-')
        cli_usage_error(&syntax, "there is no action '%s'", argv[1]);
    cli_parse(argc > 2 ? 2 : argc, argv, &syntax);
    cli_usage_error(&syntax, "the action comes first");
}

const struct command graph_command = {"graph", "compute and score walk kernels on graphs", run};
