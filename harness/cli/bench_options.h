/* The options of `hdlab bench`. hdlab reads them for help and mistakes, and hdlab-bench to run. */
#ifndef HDLAB_CLI_BENCH_OPTIONS_H
#define HDLAB_CLI_BENCH_OPTIONS_H

#include "cli/data_options.h"

struct bench_options {
    struct cli cli;
    struct data_source source; /* with a NULL path for made-up sentences */
    const char *filter, *output, *placement, *arch, *sentences;
    uint64_t dim, repetitions, samples;
    double min_time;
    bool full, list, stages, ceilings, markdown, tier_given;
};

/* Exits after --help, or with a message after bad usage. */
struct bench_options bench_options_parse(int argc, char **argv);

/* Whether --isa is among the arguments. */
bool bench_tier_given(int argc, char *const *argv);

#endif
