#include "base/file.h"
#include "base/paths.h"
#include "cli/cli.h"
#include "report/bench_page.h"
#include "report/html.h"
#include "report/study.h"

#include <limits.h>
#include <sys/stat.h>

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Runs come first, in their order; all records share the sections after them. */
static bool write_page(FILE *page, const char *title, char **operands, int count,
                       struct error *error) {
    size_t records = 0;
    int runs = 0;
    html_begin(page, title);
    for (int i = 0; i < count; i++) {
        if (!is_folder(operands[i]))
            operands[records++] = operands[i];
        else if (!study_page_write(operands[i], ++runs, page, error))
            return false;
    }
    if (records && !bench_page_write(page, operands, records, error))
        return false;
    html_end(page);
    return true;
}

static int run(int argc, char **argv) {
    const char *path = "report.html", *title = "hdlab report";
    const struct cli_option options[] = {
        {"output", 'o', "FILE", "the page (default: report.html)", .text = &path},
        {"title", 0, "TEXT", "its heading", .text = &title},
        {0},
    };
    const struct cli_syntax syntax = {
        "report [RUN...] [RECORD.json...] [options]",
        "Writes one self-contained HTML page from runs of scripts/reproduce.sh (or folders that\n"
        "hold their tables.json) and records of `hdlab bench`. The plots need gnuplot.",
        options, .min_operands = 1, .max_operands = INT_MAX};
    struct cli cli = cli_parse(argc, argv, &syntax);
    for (int i = 0; i < cli.operand_count; i++) {
        if (paths_name_one_file(path, cli.operands[i]))
            cli_usage_error(&syntax, "the page would overwrite %s", cli.operands[i]);
    }

    struct error error;
    struct output output;
    if (!output_open(&output, path, &error))
        return cli_fail(&error);
    if (!write_page(output.stream, title, cli.operands, cli.operand_count, &error)) {
        output_discard(&output);
        return cli_fail(&error);
    }
    if (!output_commit(&output, &error))
        return cli_fail(&error);
    cli_warn(&cli, "wrote %s", path);
    return EXIT_DONE;
}

const struct command report_command = {"report", "write a page of runs and benchmark records", run};
