#include "base/file.h"
#include "base/paths.h"
#include "base/progress.h"
#include "cli/client.h"
#include "cli/data_options.h"
#include "data/tokens.h"
#include "hdc/trainer.h"

struct history {
    json_t *updates; /* a count for each epoch */
    struct progress progress;
};

static bool record_epoch(void *context, size_t epoch, size_t updates) {
    struct history *history = context;
    char note[48];
    snprintf(note, sizeof note, "%zu updates", updates);
    progress_update(&history->progress, (double)epoch, note);
    json_array_append_new(history->updates, json_integer((json_int_t)updates));
    return true;
}

static void print_json(const hdlab_model *model, const hdlab_data *data,
                       const struct omissions *left_out, json_t *updates) {
    /* A seed can pass the range of Jansson's integers, and of many readers' numbers. */
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)model->model.seed);
    cli_print_json(json_pack(
        "{sI so sO ss ss ss sI so}", "samples", (json_int_t)hdlab_data_count(data), "classes",
        client_labels(model), "updates", updates, "arch", hdlab_model_arch(model), "seed", seed,
        "tokens", token_mode_name(model->model.mode), "vocabulary",
        (json_int_t)model->model.vocabulary_size, "left_out", omissions_json(left_out)));
}

static void print_text(const hdlab_model *model, const hdlab_data *data, const json_t *updates) {
    size_t epochs = json_array_size(updates);
    printf("samples  %zu\nclasses  %zu\narch     %s\nepochs   %zu", hdlab_data_count(data),
           hdlab_model_class_count(model), hdlab_model_arch(model), epochs);
    if (epochs > 0)
        printf("\nupdates  %lld in the first epoch",
               json_integer_value(json_array_get(updates, 0)));
    if (epochs > 1)
        printf(", %lld in the last", json_integer_value(json_array_get(updates, epochs - 1)));
    putchar('\n');
}

static int train_and_save(const struct cli *cli, const hdlab_data *data,
                          const struct omissions *left_out, hdlab_training training,
                          const char *path) {
    struct history history = {json_array(),
                              progress_start("epoch", (double)training.epochs, cli->quiet)};
    training.resources = client_resources(cli);
    training.after_epoch = record_epoch;
    training.context = &history;
    hdlab_error error;
    hdlab_model *model = hdlab_train(data, &training, &error);
    progress_end(&history.progress);
    bool ok = model && hdlab_model_save(model, path, &error);
    if (ok && cli->json)
        print_json(model, data, left_out, history.updates);
    else if (ok)
        print_text(model, data, history.updates);
    hdlab_model_free(model);
    json_decref(history.updates);
    return ok ? EXIT_DONE : client_fail(&error);
}

/* `hdlab train data.csv -o data.csv` is a slip that would cost the user the data. */
static bool check_output(const char *path, const char *data_path, struct error *error) {
    if (paths_name_one_file(path, data_path))
        return FAIL(error, "%s is the data: give the model another name", path);
    return file_check_writable(path, error);
}

static int run(int argc, char **argv) {
    hdlab_training training = hdlab_training_defaults();
    struct data_source source = {0};
    const char *path = NULL;
    uint64_t epochs = training.epochs;
    const struct cli_option options[] = {
        {"output", 'o', "MODEL", "the model file to write", .text = &path},
        {"arch", 0, "SPEC", "KEY=VALUE,... or a preset", .text = &training.arch},
        {"seed", 0, "N", "of the item memory and the samples' order (default: 1)",
         .count = &training.seed},
        {"epochs", 0, "N", "of retraining, at most; 0 is one pass (default: 10)", .count = &epochs,
         .max = MAX_EPOCHS},
        DATA_OPTIONS(source),
        {0},
    };
    const struct cli_syntax syntax = {
        "train DATA -o MODEL [options]",
        "Trains a classifier. DATA is a folder with a file LABEL.txt for each class and one\n"
        "sample a line, or a CSV or TSV file with a header. If that has a column named split,\n"
        "only the rows marked train are used. Keys left out of SPEC keep these defaults:\n\n"
        "  dim=10000,sparsity=50,gram=4,base=bipolar,encoded=int8,resultant=int32,shift=1,op=mult",
        options,
        1,
        1,
        .json = true,
        .memory = true};
    struct cli cli = cli_parse(argc, argv, &syntax);
    if (!path)
        cli_usage_error(&syntax, "name the model file with -o");
    source.path = cli.operands[0];
    training.epochs = epochs;

    /* Reading the data can take long, so slips in the options are caught first. */
    struct error error;
    struct arch arch;
    struct omissions left_out;
    hdlab_data data;
    if ((training.arch && !arch_parse(training.arch, &arch, &error)) ||
        !check_output(path, source.path, &error) ||
        !data_load_training(&cli, &source, &data.corpus, &left_out, &error))
        return cli_fail(&error);
    int status = train_and_save(&cli, &data, &left_out, training, path);
    corpus_free(&data.corpus);
    return status;
}

const struct command train_command = {"train", "train a classifier on labelled data", run};
