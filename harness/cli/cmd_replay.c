#include "base/memory.h"
#include "base/paths.h"
#include "cli/cli.h"
#include "report/card.h"
#include "run/area.h"
#include "run/measure.h"
#include "run/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct replay {
    struct cli cli;
    const char *output, *data, *hosts;
};

/* A card may come from anyone. It picks among these, none of which names a file or a command. */
static const char *const scripts[] = {"reproduce.sh", "sweep.sh"};
static const char *const recorded_flags[] = {"--quick", "--sample", "--all", "--no-audit"};
static const char *const recorded_options[] = {
    "--study=",  "--stage=",     "--only=",        "--seed=",         "--episodes=",
    "--epochs=", "--repeats=",   "--inner-folds=", "--arch=",         "--choices=",
    "--space=",  "--per-class=", "--text-column=", "--label-column=", "--tokens="};

static bool is_among(const char *text, const char *const *list, size_t count, bool by_prefix) {
    for (size_t i = 0; text && i < count; i++) {
        if (strncmp(text, list[i], strlen(list[i]) + !by_prefix) == 0)
            return true;
    }
    return false;
}

/* The scripts lie above the build folder in a checkout, and in share/hdlab when installed. */
static bool add_script(json_t *words, const char *program, const char *name, struct error *error) {
    static const char *const places[] = {"../share/hdlab", "..", "../.."};
    if (!is_among(name, scripts, COUNT_OF(scripts), false))
        return FAIL(error, "the card names the script '%s', which hdlab does not replay", name);
    int folder = (int)(strrchr(program, '/') - program);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *path = format_string(error, "%.*s/%s/scripts/%s", folder, program, places[i], name);
        bool found = path && access(path, X_OK) == 0;
        if (found)
            json_array_append_new(words, json_string_nocheck(path));
        free(path);
        if (found)
            return true;
    }
    return FAIL(error, "cannot find scripts/%s near %s", name, program);
}

static bool add_recorded(json_t *words, const json_t *card, struct error *error) {
    size_t i;
    json_t *argument;
    json_array_foreach(json_object_get(card, "arguments"), i, argument) {
        const char *text = json_string_value(argument);
        if (!is_among(text, recorded_flags, COUNT_OF(recorded_flags), false) &&
            !is_among(text, recorded_options, COUNT_OF(recorded_options), true))
            return FAIL(error, "the card holds the argument '%s', which no run records",
                        text ? text : "");
        json_array_append(words, argument);
    }
    return true;
}

/* A sweep's card does not say where its data is, but its folder does. */
static bool add_data(json_t *words, const struct replay *replay, struct error *error) {
    char *link = format_string(error, "%s/.work/data", replay->cli.operands[0]);
    char *path = link ? realpath(replay->data ? replay->data : link, NULL) : NULL;
    free(link);
    if (!path && replay->data)
        return FAIL(error, "%s: %s", replay->data, strerror(errno));
    if (!path)
        return FAIL(error, "this is the card of a sweep: name its data with --data");
    json_array_append_new(words, json_string_nocheck(path));
    free(path);
    return true;
}

static void add_option(json_t *words, const char *name, const char *value) {
    if (value) {
        json_array_append_new(words, json_string(name));
        json_array_append_new(words, json_string_nocheck(value));
    }
}

static json_t *command_line(const struct replay *replay, const json_t *card, const char *program,
                            struct error *error) {
    json_t *words = json_array();
    const char *script = member_text(card, "script");
    bool sweep = strcmp(script, "sweep.sh") == 0;
    if (!add_script(words, program, script, error) || !add_recorded(words, card, error) ||
        (sweep && !add_data(words, replay, error))) {
        json_decref(words);
        return NULL;
    }
    if (!sweep)
        json_array_append_new(words, json_string("--no-bench"));
    if (replay->cli.quiet)
        json_array_append_new(words, json_string("--quiet"));
    /* Other hosts have their own best tier and cores, so only a narrower choice is passed on. */
    struct compute usual = compute_default();
    if (replay->cli.compute.kernels != usual.kernels)
        add_option(words, "--isa", replay->cli.compute.kernels->name);
    if (replay->cli.compute.threads != usual.threads)
        json_array_append_new(words, json_sprintf("--threads=%d", replay->cli.compute.threads));
    add_option(words, "--sshloginfile", replay->hosts);
    return words;
}

/* The folder must be new: in an old one, finished jobs would be reused instead of run. */
static bool make_folder(char *path, bool chosen, struct error *error) {
    return tree_make_parents(path, error) &&
           ((chosen ? mkdir(path, 0777) == 0 : mkdtemp(path) != NULL) ||
            FAIL(error, "cannot make the new folder %s: %s", path, strerror(errno)));
}

static json_t *run_again(const struct replay *replay, const json_t *card, struct error *error) {
    char *program = path_of_program(error);
    json_t *words = program ? command_line(replay, card, program, error) : NULL, *again = NULL;
    const char *name = replay->output ? replay->output : "hdlab-runs/replay-XXXXXX";
    char *folder = words ? format_string(error, "%s", name) : NULL;
    for (size_t end = folder ? strlen(folder) : 0; end > 1 && folder[end - 1] == '/'; end--)
        folder[end - 1] = '\0';
    if (folder && make_folder(folder, replay->output != NULL, error)) {
        add_option(words, "--output", folder);
        setenv("HDLAB", program, 1);
        struct usage usage;
        if (run_measured(words, NULL, "/dev/null", &usage, error))
            again = card_load(folder, error);
        else
            error_prefix(error, "the replay did not finish");
    }
    free(folder);
    json_decref(words);
    free(program);
    return again;
}

static void print_verdict(const json_t *verdict) {
    const json_t *differences = json_object_get(verdict, "differences"), *difference;
    size_t i;
    json_array_foreach(differences, i, difference)
        printf("%s: %s\n", member_text(difference, "output"), member_text(difference, "cause"));
    if (json_is_true(json_object_get(verdict, "identical")))
        printf("Identical: all %.0f results", member_number(verdict, "compared"));
    else
        printf("Not identical: %zu of %.0f results differ", json_array_size(differences),
               member_number(verdict, "compared"));
    printf(", with %s code.\n",
           json_is_true(json_object_get(verdict, "same_code")) ? "the same" : "other");
}

static int run(int argc, char **argv) {
    struct replay replay = {0};
    const struct cli_option options[] = {
        {"output", 'o', "FOLDER", "a new folder for the replay (default: under ./hdlab-runs)",
         .text = &replay.output},
        {"data", 0, "DATA", "a sweep's data, if it has moved or RUN is a card alone",
         .text = &replay.data},
        {"sshloginfile", 0, "FILE", "run on these hosts", .text = &replay.hosts},
        {0},
    };
    const struct cli_syntax syntax = {
        "replay RUN [options]",
        "Runs every job of a recorded run afresh, and says whether the results are identical.\n"
        "RUN is the run's folder or its card.json. The exit status is 1 if they are not.",
        options,
        .min_operands = 1,
        .max_operands = 1,
        .json = true};
    replay.cli = cli_parse(argc, argv, &syntax);
    struct error error;
    json_t *card = card_load(replay.cli.operands[0], &error);
    json_t *again = card ? run_again(&replay, card, &error) : NULL;
    json_t *verdict = again ? card_compare(card, again) : NULL;
    json_decref(card);
    json_decref(again);
    if (!verdict)
        return cli_fail(&error);
    bool identical = json_is_true(json_object_get(verdict, "identical"));
    if (replay.cli.json)
        cli_print_json(json_incref(verdict));
    else
        print_verdict(verdict);
    json_decref(verdict);
    return identical ? EXIT_DONE : EXIT_CHECK_FAILED;
}

const struct command replay_command = {"replay", "rerun a run from its card, and compare", run};
