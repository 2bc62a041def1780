#include "base/topology.h"
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static int run(int argc, char **argv) {
    const struct cli_syntax syntax = {
        "pin PLACEMENT -- COMMAND...",
        "Runs a command on the CPUs and memory of a placement; hdlab info lists them.",
        .min_operands = 2, .max_operands = INT_MAX};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct error error;
    struct topology *topology = topology_load(&error);
    const struct placement *placement =
        topology ? topology_find(topology, cli.operands[0], &error) : NULL;
    if (placement) {
        if (!topology_pin_process(topology, placement))
            cli_warn(&cli, "this system cannot pin threads, so the command runs unpinned");
        execvp(cli.operands[1], cli.operands + 1);
        error_set(&error, "cannot run %s: %s", cli.operands[1], strerror(errno));
    }
    topology_free(topology);
    return cli_fail(&error);
}

const struct command pin_command = {"pin", "run a command on one core, L3 group or node", run};
