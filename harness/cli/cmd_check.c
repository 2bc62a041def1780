#include "base/file.h"
#include "base/paths.h"
#include "check/check.h"
#include "cli/cli.h"

#include <regex.h>

static bool run_cases(const struct cli *cli, struct check *check, const char *filter,
                      struct error *error) {
    regex_t pattern;
    if (regcomp(&pattern, filter, REG_EXTENDED | REG_NOSUB) != 0)
        return FAIL(error, "--filter takes a regular expression, not '%s'", filter);
    bool ok = true;
    for (size_t i = 0; ok && i < check->baseline->count; i++) {
        struct check_case *c = &check->baseline->cases[i];
        size_t first = check->count;
        ok = regexec(&pattern, c->name, 0, NULL, 0) != 0 || check_case(check, c, error);
        if (!cli->json) {
            check_print(check, first, stdout);
            fflush(stdout);
        }
    }
    regfree(&pattern);
    return ok && (check->count > 0 || FAIL(error, "no case's name matches '%s'", filter));
}

static int conclude(const struct cli *cli, const struct check *check) {
    const size_t *totals = check->totals;
    if (cli->json)
        cli_print_json(check_json(check));
    else
        printf("%zu passed, %zu failed, %zu could not run, %zu skipped\n", totals[STATUS_PASSED],
               totals[STATUS_FAILED], totals[STATUS_ERROR], totals[STATUS_SKIPPED]);
    struct error error;
    if (totals[STATUS_FAILED] || totals[STATUS_ERROR]) {
        if (check->update)
            cli_warn(cli, "%s stays as it was", check->baseline->path);
        return totals[STATUS_FAILED] ? EXIT_CHECK_FAILED : EXIT_BAD_INPUT;
    }
    if (totals[STATUS_PASSED] == 0) {
        error_set(&error, "every case was skipped, so nothing was checked");
        return cli_fail(&error);
    }
    return !check->update || baseline_write(check->baseline, &error) ? EXIT_DONE : cli_fail(&error);
}

static bool check_junit_path(const char *junit, const char *baseline, struct error *error) {
    if (paths_name_one_file(junit, baseline))
        return FAIL(error, "%s is the baseline: give the JUnit file another name", junit);
    return file_check_writable(junit, error);
}

static int run(int argc, char **argv) {
    struct baseline baseline;
    struct check check = {.baseline = &baseline};
    const char *junit = NULL, *filter = "^";
    const struct cli_option options[] = {
        {"update", 0, NULL, "record today's figures, if all tiers agree", .flag = &check.update},
        {"junit", 0, "FILE", "write the verdicts as JUnit XML", .text = &junit},
        {"filter", 0, "REGEX", "run only the cases whose names match", .text = &filter},
        {"no-skip", 0, NULL, "fail where an optional case lacks its data", .flag = &check.no_skip},
        {0},
    };
    const struct cli_syntax syntax = {
        "check BASELINE [options]",
        "Reruns the cases of a baseline file on every tier (or that of --isa), and exits with 1\n"
        "if a metric left its tolerance or a digest changed. To begin, write a file like this\n"
        "and run with --update:\n\n"
        "  {\"format\": \"hdlab-baseline\", \"version\": 1,\n"
        "   \"cases\": [{\"name\": \"mine\", \"data\": \"data.csv\", \"arch\": \"dim=5000\"}]}",
        options,
        1,
        1,
        .json = true,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    check.compute = cli.compute;
    check.every_tier = !cli.isa;

    struct error error;
    bool ok = baseline_read(cli.operands[0], &baseline, &error) &&
              (!check.update || file_check_writable(baseline.path, &error)) &&
              (!junit || check_junit_path(junit, baseline.path, &error)) &&
              run_cases(&cli, &check, filter, &error) &&
              (!junit || check_write_junit(&check, junit, &error));
    int status = ok ? conclude(&cli, &check) : cli_fail(&error);
    check_free(&check);
    baseline_free(&baseline);
    return status;
}

const struct command check_command = {"check", "rerun a baseline's cases, and say what moved", run};
