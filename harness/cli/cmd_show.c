#include "base/memory.h"
#include "cli/cli.h"
#include "report/bench_plots.h"

#include <string.h>

static const struct view {
    const char *name;
    bench_table *table;
} views[] = {{"stages", bench_table_stages},
             {"tiers", bench_table_tiers},
             {"shares", bench_table_shares},
             {"ceilings", bench_table_ceilings},
             {"all", bench_table_all}};

static bool draw(const struct record *record, const char *name, struct error *error) {
    struct bench_plot plot;
    if (strcmp(name, "tiers") == 0)
        bench_plot_tiers(&plot, record);
    else if (strcmp(name, "placements") == 0)
        bench_plot_placements(&plot, record);
    else
        bench_plot_working_sets(&plot, record, name);
    if (plot.plot.series_count == 0)
        return FAIL(error,
                    "the record has nothing to plot for '%s'; --plot takes tiers, placements, "
                    "or a kernel that was timed in several working sets",
                    name);
    return plot_svg(&plot.plot, stdout, error);
}

static int run(int argc, char **argv) {
    const char *table = "all", *plot = NULL;
    bool markdown = false;
    const struct cli_option options[] = {
        {"table", 0, "NAME", "stages, tiers, shares, ceilings or all (the default)",
         .text = &table},
        {"markdown", 0, NULL, "print the table as Markdown", .flag = &markdown},
        {"plot", 0, "NAME", "print SVG instead: tiers, placements, or a kernel's working sets",
         .text = &plot},
        {0}};
    const struct cli_syntax syntax = {"show RECORD.json [options]",
                                      "Prints one table or plot of a record of hdlab bench.",
                                      options, .min_operands = 1, .max_operands = 1};
    struct cli cli = cli_parse(argc, argv, &syntax);
    const struct view *view = views;
    while (strcmp(view->name, table) != 0) {
        if (++view == views + COUNT_OF(views))
            cli_usage_error(&syntax, "there is no table '%s'", table);
    }
    struct error error;
    struct record record;
    bool shown =
        record_load(cli.operands[0], &record, &error) &&
        (plot ? draw(&record, plot, &error)
              : view->table(&record, markdown ? GRID_MARKDOWN : GRID_TEXT, stdout, &error));
    record_free(&record);
    return shown ? EXIT_DONE : cli_fail(&error);
}

const struct command show_command = {"show", "print a table or plot of a benchmark record", run};
