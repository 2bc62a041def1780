#include "base/json.h"
#include "cli/cli.h"
#include "report/document.h"
#include "report/study.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define TABLE_NAMES "table4,table5,notation,epochs,gaps,strategies,figure1,extended,ablation,walks"

static void check_names(const struct cli_syntax *syntax, const char *only) {
    for (const char *name = only; name && *name; name += *name == ',') {
        char item[32];
        int length = (int)strcspn(name, ",");
        snprintf(item, sizeof item, ",%.*s,", length, name);
        if (!strstr("," TABLE_NAMES ",", item))
            cli_usage_error(syntax, "no table is called '%.*s'; the names are %s", length, name,
                            TABLE_NAMES);
        name += length;
    }
}

static bool write_files(const json_t *summary, const char *folder, struct error *error) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(error, "%s: %s", folder, strerror(errno));
    return study_write(summary, folder, error);
}

static int run(int argc, char **argv) {
    const char *folder = NULL, *only = NULL;
    bool markdown = false;
    const struct cli_option options[] = {
        {"output", 'o', "FOLDER", "write tables.md, tables.json and winners.tsv there",
         .text = &folder},
        {"only", 0, "NAMES", "print just these tables, such as table4,table5", .text = &only},
        {"markdown", 0, NULL, "print Markdown", .flag = &markdown},
        {0},
    };
    const struct cli_syntax syntax = {
        "tables RUN [options]",
        "Prints the tables of a run of scripts/reproduce.sh, with the published figures beside\n"
        "ours. RUN may also be a folder that holds only tables.json, such as results/. The "
        "tables:\n" TABLE_NAMES,
        options,
        1,
        1,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    check_names(&syntax, only);

    struct error error;
    json_t *summary = study_summary(cli.operands[0], &error);
    bool ok = summary && (!folder || write_files(summary, folder, &error));
    if (ok && cli.json) {
        json_dumpf(summary, stdout, SUMMARY_JSON_FLAGS);
        putchar('\n');
    } else if (ok) {
        ok = document_print(value_at(summary, "blocks"), only, markdown ? GRID_MARKDOWN : GRID_TEXT,
                            stdout, &error);
    }
    json_decref(summary);
    return ok ? EXIT_DONE : cli_fail(&error);
}

const struct command tables_command = {"tables", "print a run's tables beside the paper's", run};
