#include "cli/client.h"
#include "cli/data_options.h"
#include "cli/evaluation.h"

static bool report(const struct cli *cli, const hdlab_model *model,
                   const struct evaluation *evaluation, const struct omissions *left_out,
                   struct error *error) {
    client_warn_unknown(cli, (hdlab_token_counts){corpus_token_count(evaluation->samples),
                                                  evaluation->unknown_tokens});
    if (!cli->json)
        return evaluation_print(evaluation, error);
    json_t *result = evaluation_json(evaluation);
    json_object_set_new(result, "classes", client_labels(model));
    json_object_set_new(result, "arch", json_string(hdlab_model_arch(model)));
    json_object_set_new(result, "left_out", omissions_json(left_out));
    cli_print_json(result);
    return true;
}

static int score(const struct cli *cli, const hdlab_model *handle, const struct data_source *source,
                 const char *part) {
    const struct model *model = &handle->model;
    struct trained_on training = {model->mode, model->classes, model->class_count};
    struct error error;
    struct corpus samples;
    struct omissions left_out;
    if (!data_load_scored(cli, source, part, training, &samples, &left_out, &error))
        return cli_fail(&error);
    struct evaluation evaluation;
    bool ok = evaluate(model, &samples, &cli->compute, &evaluation, &error) &&
              report(cli, handle, &evaluation, &left_out, &error);
    evaluation_free(&evaluation);
    corpus_free(&samples);
    return ok ? EXIT_DONE : cli_fail(&error);
}

static int run(int argc, char **argv) {
    struct data_source source = {0};
    const char *part = NULL;
    const struct cli_option options[] = {
        {"split", 0, "NAME", "the rows to score: train, valid or test (default: test)",
         .text = &part},
        TEXT_COLUMN_OPTION(source),
        LABEL_COLUMN_OPTION(source),
        {"tokens", 0, "MODE", "text or chars; must be the model's own (the default)",
         .text = &source.tokens},
        {0},
    };
    const struct cli_syntax syntax = {
        "eval MODEL DATA [options]",
        "Scores a model on labelled data: accuracy, ROC-AUC if there are two classes, each\n"
        "class's precision, recall and F1, and the confusion matrix. DATA is as for hdlab train.\n"
        "Without a column named split, every sample is scored.",
        options,
        2,
        2,
        .json = true,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    source.path = cli.operands[1];
    hdlab_error error;
    hdlab_model *model = hdlab_model_load(cli.operands[0], &error);
    if (!model)
        return client_fail(&error);
    int status = score(&cli, model, &source, part);
    hdlab_model_free(model);
    return status;
}

const struct command eval_command = {"eval", "score a model on labelled data", run};
