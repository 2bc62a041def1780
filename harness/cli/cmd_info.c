#include "cli/cli.h"

#include <stdio.h>

static int run(int argc, char **argv) {
    const struct cli_syntax syntax = {"info [options]", "Shows the tiers that this machine runs.",
                                      .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    json_t *usable = json_array();
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (!tier_missing_feature(tier))
            json_array_append_new(usable, json_string(tier->name));
    }
    cli_print_json(json_pack("{ssso}", "isa", cli.compute.kernels->name, "isas", usable));
    return EXIT_DONE;
}

const struct command info_command = {"info", "show this machine's tiers and topology", run};
