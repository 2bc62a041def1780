#include "base/json.h"
#include "base/memory.h"
#include "cli/bench_options.h"
#include "report/alternate.h"
#include "report/compare.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct request {
    double fail_above; /* NAN for no gate */
    const char *tiers, *filter;
    uint64_t rounds;
    bool builds, markdown, tier_given;
};

static json_t *comparison_json(const struct comparison *comparison, double fail_above) {
    json_t *rows = json_array();
    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *d = &comparison->differences[i];
        json_array_append_new(
            rows,
            json_pack("{ss ss sI sf sf so so so sf ss sb sb}", "name", d->before->name,
                      "other_name", d->after->name, "record", (json_int_t)d->record, "baseline_ns",
                      measurement_nanoseconds(d->before), "other_ns",
                      measurement_nanoseconds(d->after), "ratio", real_or_null(d->ratio.value),
                      "low", real_or_null(d->ratio.low), "high", real_or_null(d->ratio.high), "p",
                      d->ratio.p, "verdict", verdict_names[d->verdict], "testable", d->testable,
                      "regression", difference_exceeds(d, fail_above)));
    }
    return json_pack("{so sI}", "benchmarks", rows, "unmatched", (json_int_t)comparison->unmatched);
}

static void print_totals(const struct comparison *comparison) {
    size_t totals[VERDICTS] = {0};
    for (size_t i = 0; i < comparison->count; i++)
        totals[comparison->differences[i].verdict]++;
    for (size_t verdict = 0; verdict < VERDICTS; verdict++)
        printf("%s%zu %s", verdict ? ", " : "\n", totals[verdict], verdict_names[verdict]);
    puts(". A ratio above 1 is slower than the baseline.");
}

static int gate(const struct cli *cli, const struct comparison *comparison, double percent) {
    size_t regressions = 0, untestable = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *difference = &comparison->differences[i];
        untestable += !difference->testable;
        if (!difference_exceeds(difference, percent))
            continue;
        regressions++;
        fprintf(stderr, "hdlab: %s is slower by at least %.1f%%\n", difference->after->name,
                100 * (difference->ratio.low - 1));
    }
    if (regressions)
        return EXIT_CHECK_FAILED;
    if (untestable == comparison->count)
        return cli_fail(&(struct error){"with so few repetitions no slowdown could fail this gate: "
                                        "record more of them, or fewer benchmarks"});
    if (untestable)
        cli_warn(cli, "%zu benchmarks have too few repetitions to fail this gate", untestable);
    return EXIT_DONE;
}

static bool load(const struct cli *cli, const struct request *request, struct record *records,
                 size_t count, const char **titles, struct error *error) {
    for (size_t i = 0; i < count; i++)
        titles[i] = cli->operands[min_size(i, (size_t)cli->operand_count - 1)];
    if (request->builds) {
        struct alternation alternation = {{cli->operands[0], cli->operands[1]},
                                          request->filter ? request->filter
                                                          : "^[a-z0-9_]+/api/10000$",
                                          request->tier_given ? cli->compute.kernels->name : NULL,
                                          request->rounds,
                                          cli->quiet};
        return alternate(&alternation, records, error);
    }
    for (size_t i = 0; i < count; i++) {
        if (!record_load(titles[i], &records[i], error))
            return false;
    }
    return true;
}

static int report(const struct cli *cli, const struct request *request,
                  const struct comparison *comparison) {
    struct error error;
    if (cli->json)
        cli_print_json(comparison_json(comparison, request->fail_above));
    else if (comparison_table(comparison, request->markdown ? GRID_MARKDOWN : GRID_TEXT, stdout,
                              &error))
        print_totals(comparison);
    else
        return cli_fail(&error);
    fflush(stdout);
    if (comparison->unmatched)
        cli_warn(cli, "%zu of the baseline's benchmarks have no match", comparison->unmatched);
    return isnan(request->fail_above) ? EXIT_DONE : gate(cli, comparison, request->fail_above);
}

static int compare(const struct cli *cli, const struct request *request,
                   struct comparison comparison) {
    struct error error;
    size_t count = max_size((size_t)cli->operand_count, 2);
    struct record *records = allocate(count, sizeof *records, &error);
    const char **titles = allocate(count, sizeof *titles, &error);
    comparison.records = records;
    comparison.titles = titles;
    comparison.record_count = count;
    bool compared = records && titles && load(cli, request, records, count, titles, &error) &&
                    compare_records(&comparison, &error);
    int status = compared ? report(cli, request, &comparison) : cli_fail(&error);
    for (size_t i = 0; records && i < count; i++)
        record_free(&records[i]);
    free(comparison.differences);
    free(records);
    free(titles);
    return status;
}

static int run(int argc, char **argv) {
    struct request request = {NAN, .rounds = 16, .tier_given = bench_tier_given(argc, argv)};
    const struct cli_option options[] = {
        {"fail-above", 0, "PERCENT", "exit 1 if a benchmark is surely slower by more than this",
         .real = &request.fail_above},
        {"tiers", 0, "A,B", "set tier B against the baseline's tier A; one record is enough",
         .text = &request.tiers},
        {"builds", 0, NULL, "the arguments are two hdlab binaries, to be timed in turns",
         .flag = &request.builds},
        {"filter", 0, "REGEX", "with --builds: what to time (default: the public kernels)",
         .text = &request.filter},
        {"rounds", 0, "N", "with --builds: the turns of each (default: 16)",
         .count = &request.rounds, .min = 1, .max = MAX_REPETITIONS},
        {"markdown", 0, NULL, "print the table as Markdown", .flag = &request.markdown},
        {0}};
    const struct cli_syntax syntax = {
        "compare BASELINE.json OTHER.json... [options]",
        "Gives each benchmark's time against the baseline's, with a confidence interval and a\n"
        "verdict. On a shared machine, use --builds: separate runs drift apart.",
        options,
        1,
        INT_MAX,
        .json = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    if (request.builds ? cli.operand_count != 2 : cli.operand_count < 2 && !request.tiers)
        cli_usage_error(&syntax, request.builds ? "--builds takes two programs"
                                                : "give two records or more, or --tiers");
    if (request.filter && !request.builds)
        cli_usage_error(&syntax, "--filter needs --builds");
    if (request.fail_above < 0)
        cli_usage_error(&syntax, "--fail-above takes a percentage of 0 or more");
    struct comparison comparison = {0};
    char before[32], after[32];
    if (request.tiers) {
        if (sscanf(request.tiers, "%31[^,],%31s", before, after) != 2)
            cli_usage_error(&syntax, "--tiers takes two tiers, such as avx2,avx512");
        comparison = (struct comparison){.tier_before = before, .tier_after = after};
    }
    return compare(&cli, &request, comparison);
}

const struct command compare_command = {"compare", "compare benchmark records, or two builds", run};
