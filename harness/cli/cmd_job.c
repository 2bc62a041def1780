#include "base/file.h"
#include "base/memory.h"
#include "cli/cli.h"
#include "run/area.h"
#include "run/code.h"
#include "run/jobs.h"

#include <stdlib.h>
#include <string.h>

/* An action gets the command's one further operand. It returns an exit status, and fills the
 * error if that is EXIT_BAD_INPUT. */
struct request {
    struct cli cli;
    const char *operand, *placement;
    struct error error;
};

static int status_of(bool ok) {
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int host(struct request *request) {
    printf("hdlab-host %s %d %zu %s\n", source_digest, request->cli.compute.threads,
           usable_memory() >> 20, request->cli.compute.kernels->name);
    return EXIT_DONE;
}

static int plan(struct request *request) {
    size_t size;
    char *declarations = file_read("declared", &size, &request->error);
    bool ok = declarations && jobs_plan(declarations, size, request->operand, &request->error);
    free(declarations);
    return status_of(ok);
}

static int pending(struct request *request) {
    return status_of(jobs_print_pending(stdout, &request->error));
}

static int run_one(struct request *request) {
    if (!area_is_key(request->operand))
        return status_of(FAIL(&request->error, "'%s' is not a job's key", request->operand));
    const char *program = getenv("HDLAB");
    const struct share share = {request->cli.compute, request->placement,
                                program ? program : "hdlab", request->cli.quiet};
    json_t *result = jobs_run(request->operand, &share);
    putchar('\n'); /* This ends any line that a lost connection left open. */
    json_dumpf(result, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(result);
    return EXIT_DONE;
}

static int collect(struct request *request) {
    double count = strtod(request->operand, NULL);
    struct progress progress = progress_start("jobs", count, request->cli.quiet || count < 2);
    size_t failures;
    bool ok = jobs_collect(stdin, stderr, &progress, &failures, &request->error);
    progress_end(&progress);
    return ok && failures ? EXIT_CHECK_FAILED : status_of(ok);
}

static int publish(struct request *request) {
    return status_of(jobs_publish(request->operand, &request->error));
}

static int withdraw(struct request *request) {
    return status_of(jobs_withdraw(&request->error));
}

static int best(struct request *request) {
    char path[256];
    while (scanf("%255s", path) == 1) {
        json_t *search = value_read(path, &request->error);
        if (!search)
            return EXIT_BAD_INPUT;
        const json_t *winner = json_object_get(search, "best");
        bool ok = winner || FAIL(&request->error, "%s is not the result of a search", path);
        if (ok)
            printf("%.17g\t%s\t%s\n", member_number(winner, "reward"),
                   member_text(search, "metric"), member_text(winner, "arch"));
        json_decref(search);
        if (!ok)
            return EXIT_BAD_INPUT;
    }
    return EXIT_DONE;
}

static const struct {
    const char *name;
    int (*act)(struct request *request);
} actions[] = {{"host", host},       {"plan", plan},       {"pending", pending},   {"run", run_one},
               {"collect", collect}, {"publish", publish}, {"withdraw", withdraw}, {"best", best}};

static int run(int argc, char **argv) {
    struct request request = {0};
    const struct cli_option options[] = {
        {"placement", 0, "NAME", "to record: where hdlab pin has put this process",
         .text = &request.placement},
        {0},
    };
    const struct cli_syntax syntax = {
        "job ACTION [OPERAND] [options]",
        "The steps of the job runner, which reproduce.sh and sweep.sh call in a run's work "
        "area.\n\n"
        "  host            print this build's digest, and the cores, MiB and tier at hand\n"
        "  plan TEXT       give the declared jobs their keys, of which TEXT is a part\n"
        "  pending         list the planned jobs that have no result\n"
        "  run KEY         run a job, and print its result on one line\n"
        "  collect COUNT   store the results on standard input\n"
        "  publish STAGE   write the planned jobs' outputs into the run's folder\n"
        "  withdraw        remove all that was published\n"
        "  best            print the winner of each search named on standard input",
        options,
        .min_operands = 1,
        .max_operands = 2,
        .memory = true};
    request.cli = cli_parse(argc, argv, &syntax);
    request.operand = request.cli.operand_count > 1 ? request.cli.operands[1] : "";
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strcmp(request.cli.operands[0], actions[i].name) == 0) {
            int status = actions[i].act(&request);
            return status == EXIT_BAD_INPUT ? cli_fail(&request.error) : status;
        }
    }
    cli_usage_error(&syntax, "there is no action '%s'", request.cli.operands[0]);
}

const struct command job_command = {"job", "the job runner's steps, for the scripts", run};
