#include "base/memory.h"
#include "cli/cli.h"
#include "report/card.h"
#include "report/grid.h"
#include "run/area.h"

#include <stdlib.h>

static void print_points(const json_t *card) {
    size_t i;
    const json_t *point;
    json_array_foreach(json_object_get(card, "points"), i, point)
        printf("%-14s %s\n", member_text(point, "name"), member_text(point, "value"));
    putchar('\n');
}

static bool print_stages(const json_t *card, struct error *error) {
    if (json_object_get(card, "overrides"))
        printf("Budgets were overridden: %s.\n\n", member_text(card, "overrides"));
    struct grid grid = {.columns = 6};
    grid_cells(&grid, "stage", "jobs", "seconds", "peak MiB", "tier", "placement", NULL);
    size_t i;
    const json_t *stage;
    json_array_foreach(json_object_get(card, "stages"), i, stage) {
        bool resumed = json_is_true(json_object_get(stage, "resumed"));
        grid_cell(&grid, "%s%s", member_text(stage, "name"),
                  resumed ? " (resumed: time since then)" : "");
        grid_cell(&grid, "%.0f", member_number(stage, "jobs"));
        grid_cell(&grid, "%.1f", member_number(stage, "seconds"));
        grid_cell(&grid, "%.0f", member_number(stage, "peak_bytes") / (1 << 20));
        grid_cells(&grid, member_text(stage, "isa"), member_text(stage, "placement"), NULL);
    }
    return grid_finish(&grid, GRID_TEXT, stdout, error);
}

static bool write_card(const char *run, struct error *error) {
    char *path = format_string(error, "%s/card.json", run);
    json_t *card = path ? card_compose(run, error) : NULL;
    bool ok = card && area_write(path, card, error);
    json_decref(card);
    free(path);
    return ok;
}

static int run(int argc, char **argv) {
    bool write = false, stages_only = false;
    const struct cli_option options[] = {
        {"stages", 0, NULL, "only the time and memory of each stage", .flag = &stages_only},
        {"write", 0, NULL, "write RUN/card.json instead, as the scripts do", .flag = &write},
        {0},
    };
    const struct cli_syntax syntax = {
        "card RUN [options]",
        "Shows the reproducibility card of a run of reproduce.sh or sweep.sh, and what each\n"
        "stage took. RUN is the run's folder or its card.json.",
        options,
        .min_operands = 1,
        .max_operands = 1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    struct error error;
    if (write)
        return write_card(cli.operands[0], &error) ? EXIT_DONE : cli_fail(&error);
    json_t *card = card_load(cli.operands[0], &error);
    if (!card)
        return cli_fail(&error);
    if (cli.json) {
        cli_print_json(card);
        return EXIT_DONE;
    }
    if (!stages_only)
        print_points(card);
    bool ok = print_stages(card, &error);
    json_decref(card);
    return ok ? EXIT_DONE : cli_fail(&error);
}

const struct command card_command = {"card", "show a run's reproducibility card", run};
