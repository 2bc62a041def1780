#include "graph/plain_walks.h"

#include "base/random.h"

#include <math.h>

typedef double matrix[MOST_VERTICES][MOST_VERTICES];
typedef double diagonals[MOST_LENGTH + 1][MOST_VERTICES];

/* out = M o (A in B) */
static void step(matrix out, matrix in, const struct small_graph *g, const struct small_graph *h) {
    matrix half = {{0}};
    for (size_t u = 0; u < g->size; u++) {
        for (size_t w = 0; w < g->size; w++) {
            for (size_t v = 0; g->edges[u][w] && v < h->size; v++)
                half[u][v] += in[w][v];
        }
    }
    for (size_t u = 0; u < g->size; u++) {
        for (size_t v = 0; v < h->size; v++) {
            out[u][v] = 0;
            for (size_t w = 0; g->labels[u] == h->labels[v] && w < h->size; w++)
                out[u][v] += h->edges[w][v] * half[u][w];
        }
    }
}

/* On a graph and itself, `own_g` and `own_h` are one array, which this fills in. */
static double recurse(const struct small_graph *g, const struct small_graph *h,
                      struct walk_setting setting, diagonals own_g, diagonals own_h) {
    matrix walks, sums = {{0}}, similarities;
    double kernel = 0;
    for (size_t pair = 0; pair < g->size * h->size; pair++)
        walks[pair / h->size][pair % h->size] =
            g->labels[pair / h->size] == h->labels[pair % h->size];
    for (unsigned i = 0; i <= setting.length; i++) {
        if (i > 0)
            step(walks, setting.kernel == KERNEL_NCWWL ? similarities : walks, g, h);
        for (size_t pair = 0; pair < g->size * h->size; pair++)
            sums[pair / h->size][pair % h->size] += walks[pair / h->size][pair % h->size];
        for (size_t u = 0; own_g == own_h && u < g->size; u++)
            own_g[i][u] = sums[u][u];
        for (size_t pair = 0; pair < g->size * h->size; pair++) {
            size_t u = pair / h->size, v = pair % h->size;
            double bracket = own_g[i][u] + own_h[i][v] - 2 * sums[u][v];
            similarities[u][v] = g->labels[u] == h->labels[v] ? exp(-setting.alpha * bracket) : 0;
            kernel += similarities[u][v] * pow(walks[u][v], setting.beta);
        }
    }
    return kernel;
}

/* A colour is a hash of the last one and of the multiset of the neighbours'. */
static uint64_t colour_after(const struct small_graph *g, const uint64_t *colours, size_t u) {
    uint64_t around = 0;
    for (size_t w = 0; w < g->size; w++)
        around += g->edges[u][w] ? random_mix(colours[w] + 1) : 0;
    return random_mix(random_mix(~colours[u]) ^ around);
}

static double subtree_kernel(const struct small_graph *const *pair, unsigned rounds) {
    uint64_t colours[MOST_LENGTH + 1][2][MOST_VERTICES];
    double kernel = 0;
    for (unsigned i = 0; i <= rounds; i++) {
        for (size_t side = 0; side < 2; side++) {
            for (size_t u = 0; u < pair[side]->size; u++)
                colours[i][side][u] =
                    i ? colour_after(pair[side], colours[i - 1][side], u) : pair[side]->labels[u];
        }
        for (size_t u = 0; u < pair[0]->size; u++) {
            for (size_t v = 0; v < pair[1]->size; v++)
                kernel += colours[i][0][u] == colours[i][1][v];
        }
    }
    return kernel;
}

double plain_kernel(const struct small_graph *g, const struct small_graph *h,
                    struct walk_setting setting) {
    if (setting.kernel == KERNEL_WL)
        return subtree_kernel((const struct small_graph *[]){g, h}, setting.length);
    if (setting.kernel == KERNEL_RW)
        setting = (struct walk_setting){KERNEL_NCW, setting.length, 0, 1};
    diagonals own_g, own_h;
    recurse(g, g, setting, own_g, own_g);
    recurse(h, h, setting, own_h, own_h);
    return recurse(g, h, setting, own_g, own_h);
}
