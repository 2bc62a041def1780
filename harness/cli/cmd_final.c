#include "base/json.h"
#include "base/paths.h"
#include "cli/experiment.h"
#include "search/final.h"

#include <string.h>

static bool read_winner(const char *path, struct arch *arch, struct error *error) {
    json_t *search = object_read(path, error);
    if (!search)
        return false;
    const char *spec = json_string_value(json_object_get(json_object_get(search, "best"), "arch"));
    bool ok = spec ? arch_parse(spec, arch, error)
                   : FAIL(error, "no best.arch; give the output of `hdlab search --json`");
    json_decref(search);
    return ok || FAIL_WITHIN(error, "%s", path);
}

static bool override_keys(const char *spec, struct arch *arch, struct error *error) {
    while (*spec) {
        size_t length = strcspn(spec, ","), name = strcspn(spec, "=,");
        if (name == length)
            return FAIL(error, "with --winner, --arch takes key=value items, not '%.*s'",
                        (int)length, spec);
        const struct arch_key *key = arch_find_key(spec, name, error);
        uint32_t value;
        if (!key || !arch_parse_value(key, spec + name + 1, length - name - 1, &value, error))
            return false;
        arch_set(arch, key, value);
        spec += length + (spec[length] == ',');
    }
    /* The keys may be valid alone and not together. */
    return arch_parse(arch_format(arch).text, arch, error);
}

static bool choose_arch(const char *winner, const char *spec, struct arch *arch,
                        struct error *error) {
    if (winner)
        return read_winner(winner, arch, error) && (!spec || override_keys(spec, arch, error));
    return !spec || arch_parse(spec, arch, error);
}

static int run(int argc, char **argv) {
    struct experiment experiment = {.split_seed = 1};
    const char *spec = NULL, *winner = NULL;
    uint64_t seed = 1, epochs = 10;
    const struct cli_option options[] = {
        {"arch", 0, "SPEC", "the architecture; with --winner, the keys to change", .text = &spec},
        {"winner", 0, "FILE", "take the architecture from `hdlab search --json`", .text = &winner},
        {"seed", 0, "N", "of the base vectors and the order (default 1)", .count = &seed},
        {"epochs", 0, "N", "of retraining (default 10)", .count = &epochs, .max = MAX_EPOCHS},
        {"validate", 0, NULL, "without validation rows, set a fifth of the training aside",
         .flag = &experiment.validate},
        EXPERIMENT_OPTIONS(experiment),
        {0},
    };
    const struct cli_syntax syntax = {
        "final DATA [options]",
        "Trains one architecture and scores it after every epoch. The held-out test score is that\n"
        "of the best epoch on validation, or of the last if there is no validation part. The "
        "paper\n"
        "protocol lets the test set pick the epoch, and so flatters.",
        options,
        1,
        1,
        .json = true,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    if (winner && experiment.output && paths_name_one_file(winner, experiment.output))
        cli_usage_error(&syntax, "the result would overwrite %s", winner);

    struct error error;
    struct final_plan plan = {arch_default, seed, epochs, cli.quiet};
    if (!choose_arch(winner, spec, &plan.arch, &error) ||
        !experiment_load(&cli, &experiment, &error))
        return cli_fail(&error);
    json_t *result = final_run(&plan, &experiment.task.parts, &cli.compute, &error);
    return experiment_finish(&cli, &experiment, result, &error);
}

const struct command final_command = {"final", "train one architecture, scoring every epoch", run};
