#include "base/machine.h"
#include "cli/cli.h"
#include "report/machine_table.h"

static int run(int argc, char **argv) {
    const struct cli_syntax syntax = {
        "info [options]",
        "Shows this machine's CPU, tiers, topology and placements, and how hdlab was built.",
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct error error;
    json_t *machine = machine_describe(&cli.compute, &error);
    if (!machine)
        return cli_fail(&error);
    if (cli.json) {
        cli_print_json(machine);
        return EXIT_DONE;
    }
    const json_t *machines[] = {machine};
    const char *titles[] = {"this machine"};
    bool printed = machine_table(machines, titles, 1, GRID_TEXT, stdout, &error);
    json_decref(machine);
    return printed ? EXIT_DONE : cli_fail(&error);
}

const struct command info_command = {"info", "show this machine's tiers and topology", run};
