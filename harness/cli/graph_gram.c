/* hdlab graph gram */
#include "cli/graph_commands.h"

#include "base/file.h"
#include "graph/cv_record.h"
#include "graph/precomputed.h"
#include "graph/walks.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

struct request {
    struct cli cli;
    struct walk_setting setting;
    struct walk_grid grid;
    bool whole_grid;
    const char *output;
    uint64_t first, vertices_of;
    struct graphs graphs;
};

static struct request parse(int argc, char **argv) {
    struct request request = {.first = UINT32_MAX};
    struct graph_options chosen = GRAPH_DEFAULTS;
    double alpha = NAN, beta = NAN;
    const struct cli_option options[] = {
        GRAPH_OPTIONS(chosen, "of the longest walks, or wl's rounds (default 5)"),
        {"alpha", 0, "X", "how strictly vertices must agree (default 1)", .real = &alpha},
        {"beta", 0, "X", "the power of the walk counts (default 0)", .real = &beta},
        {"grid", 0, NULL, "each length up to N, with the paper's alphas and betas",
         .flag = &request.whole_grid},
        {"output", 'o', "PATH", "the file to write; with --grid, a folder for a file each",
         .text = &request.output},
        {"first", 0, "N", "use only the first N graphs", .count = &request.first, .min = 1},
        {"vertices", 0, "GRAPH", "compare the vertices of this one graph, counted from 1",
         .count = &request.vertices_of, .min = 1},
        {0}};
    const struct cli_syntax syntax = {
        "graph gram FOLDER [options]",
        "Prints the Gram matrix of a TUDataset folder, not normalised, for svm-train -t 4.\n"
        "With --json it prints each matrix's sum, trace and digest instead.",
        options,
        1,
        1,
        .json = true};
    request.cli = cli_parse(argc, argv, &syntax);
    request.grid = graph_options_grid(&chosen, &syntax);
    request.setting = (struct walk_setting){request.grid.kernel, request.grid.max_length,
                                            isnan(alpha) ? 1 : alpha, isnan(beta) ? 0 : beta};
    bool tuned = !isnan(alpha) || !isnan(beta);
    if (request.whole_grid && (tuned || request.vertices_of))
        cli_usage_error(&syntax, "--grid does not go with --alpha, --beta or --vertices");
    if (request.whole_grid && !request.output && !request.cli.json)
        cli_usage_error(&syntax, "--grid makes many matrices: give -o FOLDER, or --json");
    if (request.vertices_of && request.cli.json)
        cli_usage_error(&syntax, "--vertices prints a table, and does not go with --json");
    if (tuned && !graph_kernel_has_alpha(request.grid.kernel))
        cli_warn(&request.cli, "%s has no alpha or beta; they are ignored", chosen.kernel);
    if (!request.whole_grid)
        request.grid = walk_grid_of(request.setting);
    return request;
}

static bool prepare_output(const struct request *request, struct error *error) {
    if (!request->output)
        return true;
    if (!request->whole_grid)
        return file_check_writable(request->output, error);
    return mkdir(request->output, 0777) == 0 || errno == EEXIST ||
           FAIL(error, "%s: %s", request->output, strerror(errno));
}

/* Without a path, these two stand for standard output, which main() checks. */
static bool open_stream(struct output *output, const char *path, struct error *error) {
    *output = (struct output){.stream = stdout};
    return !path || output_open(output, path, error);
}

static bool close_stream(struct output *output, bool ok, struct error *error) {
    if (output->stream == stdout)
        return ok;
    if (!ok)
        output_discard(output);
    return ok && output_commit(output, error);
}

static bool write_matrix(const struct request *request, const struct gram *gram, const char *path,
                         struct error *error) {
    struct output output;
    if (!open_stream(&output, path, error))
        return false;
    bool ok =
        precomputed_write(output.stream, gram, &request->graphs, &request->cli.compute, error);
    return close_stream(&output, ok, error);
}

static bool write_grid(const struct request *request, const struct gram_set *grams,
                       struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < grams->count; i++) {
        struct walk_setting setting = grams->items[i].setting;
        char tuning[64] = "";
        if (graph_kernel_has_alpha(setting.kernel))
            snprintf(tuning, sizeof tuning, "-alpha%g-beta%g", setting.alpha, setting.beta);
        char *path = format_string(error, "%s/%s-length%u%s.txt", request->output,
                                   graph_kernel_names[setting.kernel], setting.length, tuning);
        ok = path && write_matrix(request, &grams->items[i], path, error);
        free(path);
    }
    return ok;
}

static void print_summaries(const struct request *request, const struct gram_set *grams,
                            double seconds) {
    json_t *matrices = json_array();
    for (size_t i = 0; i < grams->count; i++) {
        struct gram_summary summary = gram_summarise(&grams->items[i]);
        json_t *item = walk_setting_json(grams->items[i].setting);
        json_object_update_new(item, json_pack("{sfsfss}", "sum", summary.sum, "trace",
                                               summary.trace, "digest", summary.digest.hex));
        json_array_append_new(matrices, item);
    }
    const struct compute *compute = &request->cli.compute;
    cli_print_json(json_pack("{sssisos{sfsssi}}", "kernel",
                             graph_kernel_names[request->grid.kernel], "graphs",
                             (int)request->graphs.count, "matrices", matrices, "timing", "seconds",
                             seconds, "isa", compute->kernels->name, "threads", compute->threads));
}

static bool compare_graphs(const struct request *request, struct error *error) {
    struct gram_set grams;
    double start = clock_seconds();
    if (!gram_set_compute(&request->graphs, &request->grid, &request->cli.compute,
                          request->cli.quiet, &grams, error))
        return false;
    double seconds = clock_seconds() - start;
    bool ok = true;
    if (request->output || !request->cli.json)
        ok = request->whole_grid ? write_grid(request, &grams, error)
                                 : write_matrix(request, grams.items, request->output, error);
    if (ok && request->cli.json)
        print_summaries(request, &grams, seconds);
    gram_set_free(&grams);
    return ok;
}

static bool compare_vertices(const struct request *request, struct error *error) {
    struct vertex_kernels kernels;
    struct output output;
    bool ok = vertex_kernels_compute(&request->graphs, request->vertices_of - 1, request->setting,
                                     &request->cli.compute, &kernels, error) &&
              open_stream(&output, request->output, error);
    if (ok) {
        size_t size = kernels.size;
        fputs("length\tu\tv\twalks\tsimilarity\n", output.stream);
        for (size_t i = 0; i < (request->setting.length + 1) * size * size; i++)
            fprintf(output.stream, "%zu\t%zu\t%zu\t%.17g\t%.17g\n", i / size / size,
                    i / size % size + 1, i % size + 1, kernels.walks[i], kernels.similarities[i]);
        ok = close_stream(&output, true, error);
    }
    vertex_kernels_free(&kernels);
    return ok;
}

int graph_gram(int argc, char **argv) {
    struct request request = parse(argc, argv);
    struct error error;
    bool ok = walk_grid_check(&request.grid, &error) &&
              graphs_read(request.cli.operands[0], &request.graphs, &error) &&
              prepare_output(&request, &error);
    if (ok) {
        graphs_keep_first(&request.graphs, request.first);
        ok = request.vertices_of ? compare_vertices(&request, &error)
                                 : compare_graphs(&request, &error);
    }
    graphs_free(&request.graphs);
    return ok ? EXIT_DONE : cli_fail(&error);
}
