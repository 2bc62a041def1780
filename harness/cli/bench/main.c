/* hdlab-bench, which `hdlab bench` executes. It is apart so that hdlab needs no C++ runtime. */
#include "base/file.h"
#include "base/memory.h"
#include "bench/sentences.h"
#include "bench/suite.h"
#include "cli/bench_options.h"
#include "report/bench_tables.h"

#include <stdlib.h>

enum { USUAL_SAMPLES_OF_DATA = 2100 };

static bool make_sentences(const struct bench_options *options, struct corpus *corpus,
                           struct error *error) {
    return sentences_make(options->samples ? options->samples : MADE_UP_SENTENCES, corpus, error);
}

/* The stages get a search's split of the training samples: four fifths to train on. */
static bool load_data(const struct bench_options *options, struct split *data,
                      struct error *error) {
    struct corpus whole = {0};
    struct split_rule rule = {.seed = 1};
    bool ok = options->source.path
                  ? data_load_training(&options->cli, &options->source, &whole, NULL, error)
                  : make_sentences(options, &whole, error);
    size_t most = options->samples ? options->samples : USUAL_SAMPLES_OF_DATA;
    if (ok && options->source.path && whole.count > most)
        rule.per_class = max_size(most / whole.class_count, 2);
    ok = ok && split_stratified(&whole, &rule, data, error);
    corpus_free(&whole);
    return ok;
}

static bool has_stages(const struct plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->benchmarks[i].kind == KIND_STAGE)
            return true;
    }
    return false;
}

static bool report(const struct bench_options *options, json_t *json, struct error *error) {
    struct record record;
    enum grid_format format = options->markdown ? GRID_MARKDOWN : GRID_TEXT;
    bool ok = record_from_json(json, &record, error) &&
              (!options->output || record_save(json, options->output, error));
    if (ok && options->cli.json)
        record_print(json, stdout);
    else if (ok)
        ok = (options->stages ? bench_table_stages : bench_table_all)(&record, format, stdout,
                                                                      error);
    record_free(&record);
    return ok;
}

static int time_plan(const struct bench_options *options, struct plan *plan) {
    struct error error;
    struct split data = {0};
    const struct suite_settings settings = {options->cli.compute, has_stages(plan) ? &data : NULL,
                                            !options->source.path, options->min_time,
                                            options->cli.quiet};
    bool mismatch = false;
    bool ready = (!options->output || file_check_writable(options->output, &error)) &&
                 (!settings.data || load_data(options, &data, &error));
    json_t *json = ready ? suite_run(plan, &settings, &mismatch, &error) : NULL;
    split_free(&data);
    if (json && report(options, json, &error))
        return EXIT_DONE;
    cli_fail(&error);
    return mismatch ? EXIT_CHECK_FAILED : EXIT_BAD_INPUT;
}

static int run(const struct bench_options *options) {
    struct error error;
    struct arch arch;
    if (options->arch && !arch_parse(options->arch, &arch, &error))
        return cli_fail(&error);
    const struct plan_request request = {.compute = options->cli.compute,
                                         .filter = options->filter,
                                         .placement = options->placement,
                                         .arch = options->arch ? &arch : NULL,
                                         .dim = options->dim,
                                         .repetitions = (int)options->repetitions,
                                         .full = options->full,
                                         .only_chosen_tier = options->tier_given,
                                         .only_stages = options->stages,
                                         .ceilings = options->ceilings};
    struct topology *topology = topology_load(&error);
    struct plan plan = {0};
    int status = EXIT_DONE;
    if (!topology || !plan_make(&request, topology, &plan, &error)) {
        status = cli_fail(&error);
    } else if (options->list) {
        for (size_t i = 0; i < plan.count; i++)
            puts(plan.benchmarks[i].name);
    } else {
        status = time_plan(options, &plan);
    }
    free(plan.benchmarks);
    topology_free(topology);
    return status;
}

static int write_sentences(const struct bench_options *options) {
    struct error error;
    struct corpus corpus;
    bool written = make_sentences(options, &corpus, &error) &&
                   sentences_write(&corpus, options->sentences, &error);
    corpus_free(&corpus);
    return written ? EXIT_DONE : cli_fail(&error);
}

int main(int argc, char **argv) {
    const struct bench_options options = bench_options_parse(argc, argv);
    int status = options.sentences ? write_sentences(&options) : run(&options);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail(&(struct error){"cannot write the output"});
    return status;
}
