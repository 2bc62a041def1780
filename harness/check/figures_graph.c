#include "check/figures.h"

#include "graph/gram.h"

#include <stdlib.h>

struct graph_input {
    char *folder;
    struct walk_setting setting;
};

static bool load_graph(const struct check_case *c, const char *data, const char *test, void *opaque,
                       struct error *error) {
    (void)test;
    struct graph_input *input = opaque;
    input->setting = (struct walk_setting){KERNEL_NCW, (unsigned)c->length, c->alpha, c->beta};
    input->folder = format_string(error, "%s", data);
    return input->folder &&
           (!c->kernel || graph_kernel_parse(c->kernel, &input->setting.kernel, error));
}

static json_t *run_graph(const void *opaque, const struct compute *compute, struct error *error) {
    const struct graph_input *input = opaque;
    struct gram_summary gram;
    if (!gram_summarise_folder(input->folder, input->setting, compute, &gram, error))
        return NULL;
    json_t *figures =
        json_pack("{sf sf ss}", "sum", gram.sum, "trace", gram.trace, "gram", gram.digest.hex);
    if (!figures)
        error_set(error, "the Gram matrix has no finite sum");
    return figures;
}

static void release_graph(void *input) {
    free(((struct graph_input *)input)->folder);
}

const struct case_runner graph_runner = {sizeof(struct graph_input), load_graph, run_graph,
                                         release_graph};
