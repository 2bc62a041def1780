#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cli/data_options.h"
#include "cli/space_options.h"
#include "search/summary.h"

#include <inttypes.h>

enum { DEFAULT_EPISODES = 500, DEFAULT_TEST_PERCENT = 20 };
#define NOT_GIVEN UINT64_MAX

struct request {
    struct data_source source;
    struct space_request space;
    const char *strategy, *log, *model;
    uint64_t episodes, seed, epochs, final_epochs, per_class, test_percent;
    bool test;
};

static bool make_settings(const struct request *request, struct search_settings *settings,
                          struct error *error) {
    *settings = (struct search_settings){.seed = request->seed, .epochs = request->epochs};
    if (!space_make(&request->space, &settings->space, error) ||
        (request->strategy && !strategy_parse(request->strategy, &settings->strategy, error)))
        return false;
    uint64_t points = space_size(&settings->space), episodes = request->episodes;
    if (settings->strategy == STRATEGY_GRID)
        episodes = episodes < points ? episodes : points;
    else if (episodes == NOT_GIVEN)
        episodes = points == 1 ? 1 : DEFAULT_EPISODES;
    settings->episodes = episodes;
    return episodes <= MAX_EPISODES ||
           FAIL(error, "the grid has %" PRIu64 " points; narrow it to at most %d with --choices",
                points, MAX_EPISODES);
}

/* A search takes long, so it must not end in a model that cannot be saved, or that replaces what
 * the user still needs. */
static bool check_model_path(const struct request *request, struct error *error) {
    if (!request->model)
        return true;
    if (paths_name_one_file(request->model, request->source.path))
        return FAIL(error, "%s is the data: give the model another name", request->model);
    if (request->log && paths_name_one_file(request->model, request->log))
        return FAIL(error, "%s is the log: give the model another name", request->model);
    return file_check_writable(request->model, error);
}

static bool load_task(const struct cli *cli, const struct request *request, struct task *task,
                      struct error *error) {
    struct dataset dataset;
    if (!data_load(cli, &request->source, &dataset, error))
        return false;
    if (request->per_class && dataset.parts.valid.count > 0)
        cli_warn(cli, "--per-class does not apply: the data marks its own validation rows");
    if (request->test_percent && dataset.parts.test.count > 0)
        cli_warn(cli, "--test-percent does not apply: the data marks its own test rows");
    struct split_rule rule = {request->seed, request->per_class, (unsigned)request->test_percent};
    if (request->test && !rule.test_percent)
        rule.test_percent = DEFAULT_TEST_PERCENT;
    bool ok = task_make(&dataset, &rule, request->model || request->test, task, error) ||
              FAIL_WITHIN(error, "%s", request->source.path);
    dataset_free(&dataset);
    return ok;
}

static bool open_log(const struct cli *cli, const struct request *request, struct summary *summary,
                     struct episode_log *log, struct error *error) {
    /* Only now does a new log exist, to be told from the model. */
    if (!search_open_log(summary->settings, &summary->task->parts, request->log, log, error) ||
        !check_model_path(request, error))
        return false;
    summary->resumed = min_size(log->count, summary->settings->episodes);
    if (summary->resumed > 0)
        cli_warn(cli, "resuming after episode %zu of %s", summary->resumed, request->log);
    else if (log->has_others)
        cli_warn(cli, "%s is of other data, settings or another build; starting anew at its end",
                 request->log);
    return true;
}

static bool finish_winner(const struct cli *cli, const struct request *request,
                          struct summary *summary, struct error *error) {
    summary->trained = request->model || request->test;
    summary->tested = request->test;
    if (!summary->trained)
        return true;
    summary->final_epochs =
        request->final_epochs == NOT_GIVEN ? request->epochs : request->final_epochs;
    const struct training training = {summary->search.episodes[summary->search.best].arch,
                                      final_seed(request->seed, 0), summary->final_epochs,
                                      .train = task_whole(summary->task)};
    struct fit *winner = &summary->winner;
    if (fit_train(&training, &cli->compute, cli->quiet, winner, error) &&
        (!request->model || model_save(&winner->model, request->model, error)) &&
        (!request->test ||
         fit_score(winner, &summary->task->parts.test, &cli->compute, NULL, error)))
        return true;
    return FAIL_WITHIN(error, "the search found %s, but", arch_format(&training.arch).text);
}

static bool print_summary(const struct cli *cli, const struct summary *summary,
                          struct error *error) {
    if (!cli->json) {
        summary_print(summary, stdout);
        return true;
    }
    json_t *result = summary_json(summary, error);
    if (!result)
        return false;
    cli_print_json(result);
    return true;
}

static int search(const struct cli *cli, const struct request *request) {
    double start = clock_seconds();
    struct error error;
    struct search_settings settings;
    struct task task = {0};
    struct episode_log log = {0};
    struct summary summary = {.settings = &settings, .task = &task, .compute = &cli->compute};
    bool ok = make_settings(request, &settings, &error) && check_model_path(request, &error) &&
              load_task(cli, request, &task, &error) &&
              (!request->log || open_log(cli, request, &summary, &log, &error)) &&
              search_run(&settings, &task.parts, &cli->compute, request->log ? &log : NULL,
                         cli->quiet, &summary.search, &error) &&
              finish_winner(cli, request, &summary, &error);
    summary.seconds = clock_seconds() - start;
    ok = ok && print_summary(cli, &summary, &error);
    model_free(&summary.winner.model);
    search_free(&summary.search);
    episode_log_close(&log);
    task_free(&task);
    return ok ? EXIT_DONE : cli_fail(&error);
}

static int run(int argc, char **argv) {
    struct request request = {
        .episodes = NOT_GIVEN, .seed = 1, .epochs = 10, .final_epochs = NOT_GIVEN};
    const struct cli_option options[] = {
        {"output", 'o', "MODEL", "train the winner, and write it here", .text = &request.model},
        {"episodes", 0, "N", "default: 500", .count = &request.episodes, .min = 1,
         .max = MAX_EPISODES},
        {"seed", 0, "N", "of the split, the controller and the trials (default: 1)",
         .count = &request.seed},
        {"epochs", 0, "N", "of retraining in a trial (default: 10)", .count = &request.epochs,
         .max = MAX_EPOCHS},
        {"final-epochs", 0, "N", "of retraining for the winner (default: as in a trial)",
         .count = &request.final_epochs, .max = MAX_EPOCHS},
        {"strategy", 0, "NAME", "controller (default), random, or grid: every point once",
         .text = &request.strategy},
        SPACE_OPTIONS(request.space),
        {"per-class", 0, "N", "search on at most N samples of each class",
         .count = &request.per_class, .min = 2, .max = MAX_SAMPLES},
        {"test", 0, NULL, "score the winner once: on the test rows, or on 20% set aside",
         .flag = &request.test},
        {"test-percent", 0, "N", "--test, setting N% aside", .count = &request.test_percent,
         .min = 1, .max = 90},
        {"log", 0, "FILE", "log the episodes here, and resume from it", .text = &request.log},
        DATA_OPTIONS(request.source),
        {0},
    };
    const struct cli_syntax syntax = {
        "search DATA [options]",
        "Searches for the architecture that scores best on validation data: by ROC-AUC for two\n"
        "classes, else by accuracy. DATA is as for hdlab train. Unless its column named split\n"
        "marks rows as valid, a seeded fifth of each class validates.\n\n" CHOICES_HELP,
        options,
        1,
        1,
        .json = true,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    request.source.path = cli.operands[0];
    request.test |= request.test_percent > 0;
    if (request.final_epochs != NOT_GIVEN && !request.model && !request.test)
        cli_usage_error(&syntax, "--final-epochs needs -o or --test");
    return search(&cli, &request);
}

const struct command search_command = {"search", "search for the best architecture", run};
