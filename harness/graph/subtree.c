#include "graph/subtree.h"

#include <omp.h>
#include <stdlib.h>

/* A colour that more than one graph in so many has is added as a whole vector. */
enum { DENSE_SHARE = 10 };

struct posting {
    uint32_t key, count; /* so many vertices of that graph, or of that colour */
};

/* One round's histograms, by graph and by colour. */
struct histograms {
    uint32_t *graph_starts, *colour_starts;
    struct posting *by_graph, *by_colour; /* the latter by ascending graph */
    double **dense;                       /* for common colours, a count for every graph */
    struct buffer dense_buffer;
};

static void histogram_set_free(struct histograms *histograms) {
    free(histograms->graph_starts);
    free(histograms->colour_starts);
    free(histograms->by_graph);
    free(histograms->by_colour);
    free((void *)histograms->dense);
    buffer_free(&histograms->dense_buffer);
}

static void list_postings(const struct graphs *graphs, const struct round *round,
                          struct tally *tally, struct histograms *histograms) {
    uint32_t used = 0, *next = histograms->colour_starts + 1;
    for (size_t g = 0; g < graphs->count; g++) {
        tally_graphs(tally, graphs, round, g, g + 1);
        for (size_t i = 0; i < tally->seen_count; i++) {
            uint32_t colour = tally->seen[i];
            histograms->by_graph[used++] = (struct posting){colour, tally->counts[colour]};
            next[colour + 1]++;
        }
        histograms->graph_starts[g + 1] = used;
    }
    for (size_t c = 0; c < round->count; c++)
        next[c + 1] += next[c];
    for (uint32_t g = 0; g < graphs->count; g++) {
        for (size_t i = histograms->graph_starts[g]; i < histograms->graph_starts[g + 1]; i++) {
            struct posting posting = histograms->by_graph[i];
            histograms->by_colour[next[posting.key]++] = (struct posting){g, posting.count};
        }
    }
}

static bool is_common(const struct histograms *histograms, size_t colour, size_t width) {
    size_t holders = histograms->colour_starts[colour + 1] - histograms->colour_starts[colour];
    return holders > WALK_TILE && holders * DENSE_SHARE > width;
}

static bool expand_common(struct histograms *histograms, size_t colours, size_t width,
                          struct error *error) {
    size_t common = 0;
    for (size_t c = 0; c < colours; c++)
        common += is_common(histograms, c, width);
    double *row = buffer_reserve(&histograms->dense_buffer, common * width, sizeof *row, error);
    for (size_t c = 0; row && c < colours; c++) {
        if (!is_common(histograms, c, width))
            continue;
        histograms->dense[c] = memset(row, 0, width * sizeof *row);
        for (size_t i = histograms->colour_starts[c]; i < histograms->colour_starts[c + 1]; i++)
            row[histograms->by_colour[i].key] = histograms->by_colour[i].count;
        row += width;
    }
    return row != NULL;
}

static bool histograms_build(const struct graphs *graphs, const struct round *round,
                             struct histograms *histograms, struct error *error) {
    histograms->graph_starts = allocate(graphs->count + 1, sizeof(uint32_t), error);
    histograms->colour_starts = allocate(round->count + 2, sizeof(uint32_t), error);
    histograms->by_graph = allocate(graphs->vertex_count, sizeof(struct posting), error);
    histograms->by_colour = allocate(graphs->vertex_count, sizeof(struct posting), error);
    histograms->dense = (double **)allocate(round->count, sizeof(double *), error);
    struct tally tally;
    bool ok = tally_open(&tally, round->count, error) && histograms->graph_starts &&
              histograms->colour_starts && histograms->by_graph && histograms->by_colour &&
              histograms->dense;
    if (ok)
        list_postings(graphs, round, &tally, histograms);
    tally_close(&tally);
    return ok && expand_common(histograms, round->count, round_up(graphs->count, WALK_TILE), error);
}

/* Adds one round of graph g against the graphs 0 .. g. */
static void add_round(const struct kernels *kernels, const struct histograms *histograms, size_t g,
                      double *row) {
    for (size_t i = histograms->graph_starts[g]; i < histograms->graph_starts[g + 1]; i++) {
        uint32_t colour = histograms->by_graph[i].key;
        double count = histograms->by_graph[i].count;
        if (histograms->dense[colour]) {
            kernels->walk_add(row, histograms->dense[colour], count, round_up(g + 1, WALK_TILE));
            continue;
        }
        /* Graph g is in the list, and so ends the loop. */
        const struct posting *other = histograms->by_colour + histograms->colour_starts[colour];
        do
            row[other->key] += count * other->count;
        while (other++->key != g);
    }
}

bool subtree_fill(const struct graphs *graphs, const struct walk_grid *grid,
                  const struct compute *compute, struct gram_set *grams, struct error *error) {
    struct colouring colouring;
    struct histograms rounds[MAX_WALK_LENGTH + 1] = {0};
    struct buffer buffer = {0};
    size_t width = round_up(graphs->count, WALK_TILE);
    bool ok = colouring_build(graphs, grid->max_length, false, &colouring, error);
    for (size_t i = 0; ok && i <= grid->max_length; i++)
        ok = histograms_build(graphs, &colouring.rounds[i], &rounds[i], error);
    colouring_free(&colouring);
    double *rows =
        ok ? buffer_reserve(&buffer, (size_t)compute->threads * width, sizeof *rows, error) : NULL;
    size_t count = rows ? graphs->count : 0;
#pragma omp parallel for schedule(dynamic, 16) num_threads(compute->threads)
    for (size_t g = 0; g < count; g++) {
        double *row = rows + (size_t)omp_get_thread_num() * width;
        memset(row, 0, round_up(g + 1, WALK_TILE) * sizeof *row);
        for (size_t i = 0; i <= grid->max_length; i++) {
            add_round(compute->kernels, &rounds[i], g, row);
            if (i >= grid->min_length)
                memcpy(grams->items[i - grid->min_length].entries + triangle(g), row,
                       (g + 1) * sizeof *row);
        }
    }
    for (size_t i = 0; i <= grid->max_length; i++)
        histogram_set_free(&rounds[i]);
    buffer_free(&buffer);
    return count > 0;
}
