/* Properties of the graph kernels, on seeded random graphs. */
#include "support/testing.h"

#include "base/random.h"
#include "graph/plain_walks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GRAPHS = 40 };

struct sample {
    size_t count;
    struct small_graph graphs[MOST_GRAPHS];
};

static void draw_sample(struct sample *sample, struct random *random, size_t count, uint32_t size) {
    uint32_t labels = 1 + random_below(random, 4), density = 10 + random_below(random, 50);
    *sample = (struct sample){.count = count};
    for (struct small_graph *g = sample->graphs; g < sample->graphs + count; g++) {
        g->size = 1 + random_below(random, size);
        for (size_t u = 0; u < g->size; u++) {
            g->labels[u] = random_below(random, labels);
            for (size_t v = 0; v < u; v++)
                g->edges[u][v] = g->edges[v][u] = random_below(random, 100) < density;
        }
    }
}

static FILE *open_part(const char *name) {
    FILE *file = fopen(scratch_path(name), "w");
    assert_non_null(file);
    return file;
}

/* Writes the sample as a TUDataset folder with its vertices in a seeded order, each edge once and
 * each vertex with a self loop, and reads it back. */
static struct graphs load_sample(const struct sample *sample, uint64_t seed) {
    FILE *edges = open_part("S_A.txt"), *owners = open_part("S_graph_indicator.txt");
    FILE *labels = open_part("S_node_labels.txt"), *classes = open_part("S_graph_labels.txt");
    struct random random = random_stream(seed, 0);
    for (size_t number = 0, first = 1; number < sample->count; number++) {
        const struct small_graph *g = &sample->graphs[number];
        uint32_t order[MOST_VERTICES];
        for (uint32_t u = 0; u < MOST_VERTICES; u++)
            order[u] = u;
        random_shuffle(&random, order, g->size);
        fprintf(classes, "%zu\n", number % 2);
        for (size_t u = 0; u < g->size; u++) {
            fprintf(owners, "%zu\n", number + 1);
            fprintf(labels, "%u\n", g->labels[order[u]]);
            for (size_t v = 0; v <= u; v++) {
                if (u == v || g->edges[order[u]][order[v]])
                    fprintf(edges, "%zu, %zu\n", first + u, first + v);
            }
        }
        first += g->size;
    }
    assert_int_equal(fclose(edges) | fclose(owners) | fclose(labels) | fclose(classes), 0);
    struct graphs graphs;
    struct error error;
    assert_ok(graphs_read(scratch_path("."), &graphs, &error), error);
    return graphs;
}

static struct gram_set compute_grams(const struct sample *sample, uint64_t seed,
                                     struct walk_grid grid, struct compute compute) {
    struct graphs graphs = load_sample(sample, seed);
    struct gram_set grams;
    struct error error;
    assert_ok(gram_set_compute(&graphs, &grid, &compute, true, &grams, &error), error);
    graphs_free(&graphs);
    return grams;
}

/* Every third grid is the paper's, and the others are one odd setting. */
static struct walk_grid draw_grid(struct random *random, size_t round) {
    enum graph_kernel kernel = (enum graph_kernel)(round % GRAPH_KERNELS);
    unsigned length = random_below(random, 5);
    if (round % 3 == 0)
        return walk_grid_paper(kernel, length);
    double alpha = random_below(random, 5) ? random_unit(random) / 4 : 0;
    return walk_grid_of((struct walk_setting){kernel, length, alpha, 2 * random_unit(random)});
}

/* A value far below the diagonal is a sum of tiny exponentials, whose relative error is larger. */
static void assert_entry(const struct gram *gram, size_t g, size_t h, double expected) {
    double scale = sqrt(gram_at(gram, g, g) * gram_at(gram, h, h));
    assert_near(gram_at(gram, g, h), expected, 1e-9 * scale);
}

static void the_fast_kernels_agree_with_algorithm_1(void **state) {
    (void)state;
    static struct sample sample;
    struct random random = random_stream(1, 0);
    for (size_t round = 0; round < 72; round++) {
        draw_sample(&sample, &random, 5, round % 5 ? 9 : MOST_VERTICES);
        struct gram_set grams =
            compute_grams(&sample, 0, draw_grid(&random, round), compute_default());
        for (const struct gram *gram = grams.items; gram < grams.items + grams.count; gram++) {
            for (size_t g = 0; g < sample.count; g++) {
                for (size_t h = 0; h <= g; h++)
                    assert_entry(gram, g, h,
                                 plain_kernel(&sample.graphs[g], &sample.graphs[h], gram->setting));
            }
        }
        gram_set_free(&grams);
    }
}

static void renumbering_vertices_changes_nothing_beyond_rounding(void **state) {
    (void)state;
    static struct sample sample;
    struct random random = random_stream(2, 0);
    for (size_t round = 0; round < 24; round++) {
        draw_sample(&sample, &random, 12, 16);
        struct walk_grid grid = draw_grid(&random, round);
        struct gram_set one = compute_grams(&sample, 1, grid, compute_default());
        struct gram_set other = compute_grams(&sample, 2, grid, compute_default());
        for (size_t i = 0; i < one.count * sample.count * sample.count; i++) {
            size_t m = i % one.count, g = i / one.count % sample.count,
                   h = i / one.count / sample.count;
            assert_entry(&one.items[m], g, h, gram_at(&other.items[m], g, h));
        }
        gram_set_free(&one);
        gram_set_free(&other);
    }
}

static void assert_same_bits(const struct gram_set *a, const struct sample *sample,
                             struct walk_grid grid, struct compute compute) {
    struct gram_set b = compute_grams(sample, 0, grid, compute);
    for (size_t m = 0; m < a->count; m++)
        assert_memory_equal(a->items[m].entries, b.items[m].entries,
                            triangle(sample->count) * sizeof(double));
    gram_set_free(&b);
}

static void no_bit_depends_on_the_tier_or_the_threads(void **state) {
    (void)state;
    extern const struct kernels portable_avx2_kernels, portable_avx512_kernels,
        portable_neon_kernels;
    const struct kernels *portable[] = {&portable_avx2_kernels, &portable_avx512_kernels,
                                        &portable_neon_kernels};
    static struct sample sample;
    struct random random = random_stream(3, 0);
    for (size_t round = 0; round < 12; round++) {
        draw_sample(&sample, &random, MOST_GRAPHS, 14);
        struct walk_grid grid = draw_grid(&random, round);
        struct compute compute = {&scalar_kernels, 1, compute_default().memory};
        struct gram_set expected = compute_grams(&sample, 0, grid, compute);
        for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
            compute = (struct compute){tier->kernels, compute.threads % 5 + 1, compute.memory};
            if (!tier_missing_feature(tier))
                assert_same_bits(&expected, &sample, grid, compute);
        }
        compute.kernels = portable[round / GRAPH_KERNELS];
        assert_same_bits(&expected, &sample, grid, compute);
        gram_set_free(&expected);
    }
}

/* In a clique of 24 a vertex starts 23^8 walks of length 8, so s is near 2^72. Two labellings that
 * differ only in a name make equal counts, and any rounding would show as a distance. */
static void counts_past_2_to_the_53_keep_their_distances(void **state) {
    (void)state;
    static struct sample sample = {.count = 2};
    for (size_t i = 0; i < (size_t)2 * MOST_VERTICES * MOST_VERTICES; i++) {
        size_t u = i / 2 % MOST_VERTICES, v = i / 2 / MOST_VERTICES;
        struct small_graph *g = &sample.graphs[i % 2];
        g->size = MOST_VERTICES;
        g->labels[u] = u == i % 2;
        g->edges[u][v] = u != v;
    }
    struct walk_grid grid = walk_grid_of((struct walk_setting){KERNEL_NCW, MOST_LENGTH, 1000, 0});
    struct gram_set grams = compute_grams(&sample, 0, grid, compute_default());
    /* At each length, the odd vertex matches itself and the 23 others match each other. */
    assert_near(gram_at(grams.items, 0, 1), (MOST_LENGTH + 1) * (1 + 23 * 23), 0);
    gram_set_free(&grams);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_kernels_agree_with_algorithm_1),
        cmocka_unit_test(renumbering_vertices_changes_nothing_beyond_rounding),
        cmocka_unit_test(no_bit_depends_on_the_tier_or_the_threads),
        cmocka_unit_test(counts_past_2_to_the_53_keep_their_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
