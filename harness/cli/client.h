/* What the commands that work through the public API have in common. */
#ifndef HDLAB_CLI_CLIENT_H
#define HDLAB_CLI_CLIENT_H

#include "api/handles.h"
#include "cli/cli.h"

/* Gives the library the command's tier, and returns its other resources. */
hdlab_resources client_resources(const struct cli *cli);

/* Prints the library's error, and returns EXIT_BAD_INPUT. */
int client_fail(const hdlab_error *error);

/* The classes' labels, as a JSON array. */
json_t *client_labels(const hdlab_model *model);

/* Warns if so many tokens were unknown that the model may not suit the input. */
void client_warn_unknown(const struct cli *cli, hdlab_token_counts tokens);

#endif
