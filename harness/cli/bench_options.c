#include "cli/bench_options.h"

#include "hdc/arch.h"
#include "report/record.h"

#include <string.h>

bool bench_tier_given(int argc, char *const *argv) {
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--i", 3) == 0) /* Options may be cut short. */
            return true;
    }
    return false;
}

struct bench_options bench_options_parse(int argc, char **argv) {
    struct bench_options o = {.min_time = 0.002, .tier_given = bench_tier_given(argc, argv)};
    const struct cli_option options[] = {
        {"output", 'o', "FILE", "write the record, as Google Benchmark's JSON", .text = &o.output},
        {"filter", 0, "REGEX", "only names that match, such as hamming/avx2/10000$",
         .text = &o.filter},
        {"ceilings", 0, NULL, "with --filter: also the ceilings that give its shares",
         .flag = &o.ceilings},
        {"full", 0, NULL, "every dimension, working set and placement", .flag = &o.full},
        {"list", 0, NULL, "print the names, and time nothing", .flag = &o.list},
        {"stages", 0, NULL, "only the whole stages, by tier and placement", .flag = &o.stages},
        {"placement", 0, "NAME", "only this placement; hdlab info lists them",
         .text = &o.placement},
        {"dim", 0, "N", "this dimension in place of the usual ones", .count = &o.dim, .min = 1,
         .max = MAX_DIM},
        {"arch", 0, "SPEC", "the architecture for the stages", .text = &o.arch},
        {"samples", 0, "N", "for the stages (default: 21,000; from DATA, at most 2,100)",
         .count = &o.samples, .min = 42, .max = MAX_SAMPLES},
        {"repetitions", 0, "N", "of each benchmark (default: 10, and 3 of the slowest)",
         .count = &o.repetitions, .min = 1, .max = MAX_REPETITIONS},
        {"min-time", 0, "SECONDS", "of a repetition (default: 0.002)", .real = &o.min_time},
        {"markdown", 0, NULL, "print the table as Markdown", .flag = &o.markdown},
        {"write-sentences", 0, "FOLDER", "write the made-up sentences, and time nothing",
         .text = &o.sentences},
        DATA_OPTIONS(o.source),
        {0}};
    const struct cli_syntax syntax = {
        "bench [DATA] [options]",
        "Times every kernel on every tier, the hardware's ceilings, and whole stages: on DATA, or\n"
        "on made-up sentences. --isa keeps to one tier, and --threads to the smaller placements.",
        options,
        0,
        1,
        .json = true,
        .memory = true};
    o.cli = cli_parse(argc, argv, &syntax);
    o.source.path = o.cli.operand_count ? o.cli.operands[0] : NULL;
    if (o.min_time < 1e-5 || o.min_time > 60)
        cli_usage_error(&syntax, "--min-time takes seconds from 0.00001 to 60");
    return o;
}
