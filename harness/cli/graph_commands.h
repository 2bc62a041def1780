/* The subcommands of `hdlab graph`. Each gets its own name as argv[0]. */
#ifndef HDLAB_CLI_GRAPH_COMMANDS_H
#define HDLAB_CLI_GRAPH_COMMANDS_H

#include "cli/cli.h"
#include "graph/gram.h"

int graph_gram(int argc, char **argv);
int graph_cv(int argc, char **argv);
int graph_merge(int argc, char **argv);
int graph_final(int argc, char **argv);

/* Start from GRAPH_DEFAULTS. */
struct graph_options {
    const char *kernel;
    uint64_t length;
};

#define GRAPH_DEFAULTS                                                                             \
    { "ncw", PAPER_WALK_LENGTH }

#define GRAPH_OPTIONS(options, length_help)                                                        \
    {"kernel", 0, "NAME", "wl, rw, ncw or ncwwl (default ncw)", .text = &(options).kernel}, {      \
        "length", 0, "N", length_help, .count = &(options).length, .max = MAX_WALK_LENGTH          \
    }

/* The paper's grid for these options. Exits after bad usage. */
struct walk_grid graph_options_grid(const struct graph_options *options,
                                    const struct cli_syntax *syntax);

#endif
