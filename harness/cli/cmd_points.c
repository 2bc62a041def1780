#include "cli/cli.h"
#include "cli/space_options.h"

#include <inttypes.h>
#include <stdio.h>

static int run(int argc, char **argv) {
    struct space_request request = {0};
    bool count = false;
    const struct cli_option options[] = {
        SPACE_OPTIONS(request),
        {"count", 0, NULL, "print only their number", .flag = &count},
        {0},
    };
    const struct cli_syntax syntax = {
        "points [options]",
        "Lists the architectures of a search space, one a line, for sweeps.\n\n" CHOICES_HELP,
        .options = options};
    cli_parse(argc, argv, &syntax);
    struct error error;
    struct space space;
    if (!space_make(&request, &space, &error))
        return cli_fail(&error);
    uint64_t size = space_size(&space);
    if (count)
        printf("%" PRIu64 "\n", size);
    for (uint64_t number = 0; !count && number < size && !ferror(stdout); number++) {
        struct point point = space_point(&space, number);
        struct arch arch = space_arch(&space, &point);
        puts(arch_format(&arch).text);
    }
    return EXIT_DONE;
}

const struct command points_command = {"points", "list the architectures of a search space", run};
