#include "cli/answers.h"
#include "cli/client.h"

#include <fnmatch.h>

static bool is_named_as_table(const char *path) {
    return fnmatch("*.[ct]sv", path, FNM_CASEFOLD) == 0 ||
           fnmatch("*.[ct]sv.gz", path, FNM_CASEFOLD) == 0;
}

static int predict(const struct cli *cli, hdlab_predictor *predictor, const char *column,
                   bool scores) {
    struct error error;
    const char *path = cli->operand_count > 1 ? cli->operands[1] : NULL;
    struct stream *stream = stream_open(path, column, predictor->model->mode, &error);
    if (!stream)
        return cli_fail(&error);
    if (path && !column && is_named_as_table(path))
        cli_warn(cli, "%s: without --text-column, each whole line is a sample, even a header",
                 path);
    bool ok = answer_stream(predictor, stream, scores, &error);
    stream_close(stream);
    client_warn_unknown(cli, hdlab_predictor_tokens(predictor));
    return ok ? EXIT_DONE : cli_fail(&error);
}

static int run(int argc, char **argv) {
    const char *column = NULL;
    bool scores = false;
    const struct cli_option options[] = {
        {"text-column", 0, "NAME", "read a CSV or TSV table, and predict this column",
         .text = &column},
        {"scores", 0, NULL, "add each class's similarity, tab-separated, under a header",
         .flag = &scores},
        {0},
    };
    const struct cli_syntax syntax = {
        "predict MODEL [FILE] [options]",
        "Prints a label for each line of FILE or of standard input, and an empty line for an\n"
        "empty one. Memory does not grow with the input, and each line of a pipe is answered\n"
        "without waiting for the next.",
        options,
        1,
        2,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    hdlab_resources resources = client_resources(&cli);
    hdlab_error error;
    hdlab_model *model = hdlab_model_load(cli.operands[0], &error);
    hdlab_predictor *predictor = model ? hdlab_predictor_create(model, &resources, &error) : NULL;
    int status = predictor ? predict(&cli, predictor, column, scores) : client_fail(&error);
    hdlab_predictor_free(predictor);
    hdlab_model_free(model);
    return status;
}

const struct command predict_command = {"predict", "label each line of a file with a model", run};
