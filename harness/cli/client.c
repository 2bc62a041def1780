#include "cli/client.h"

/* A rare letter or symbol is normal. One token in ten spoils a third of the 4-grams. */
enum { UNKNOWN_WARNING_PERCENT = 10 };

hdlab_resources client_resources(const struct cli *cli) {
    hdlab_set_isa(cli->compute.kernels->name, NULL);
    return (hdlab_resources){cli->compute.threads, cli->compute.memory};
}

int client_fail(const hdlab_error *error) {
    struct error cause;
    error_set(&cause, "%s", error->message);
    return cli_fail(&cause);
}

void client_warn_unknown(const struct cli *cli, hdlab_token_counts tokens) {
    if (tokens.unknown > 0 && tokens.unknown * 100 >= tokens.all * UNKNOWN_WARNING_PERCENT)
        cli_warn(cli,
                 "%.0f%% of the input's characters are unknown tokens, which the model never saw "
                 "in training; its predictions may mean little",
                 100.0 * (double)tokens.unknown / (double)tokens.all);
}

json_t *client_labels(const hdlab_model *model) {
    json_t *labels = json_array();
    for (size_t c = 0; c < hdlab_model_class_count(model); c++)
        json_array_append_new(labels, json_string(hdlab_model_label(model, c)));
    return labels;
}
