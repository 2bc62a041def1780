#include "graph/colours.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

bool tally_open(struct tally *tally, size_t colours, struct error *error) {
    *tally = (struct tally){allocate(colours, sizeof *tally->counts, error),
                            allocate(colours + 1, sizeof *tally->seen, error), 0};
    return tally->counts && tally->seen;
}

void tally_close(struct tally *tally) {
    free(tally->counts);
    free(tally->seen);
    *tally = (struct tally){0};
}

static int order(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_numbers(const void *a, const void *b) {
    return order(*(const uint32_t *)a, *(const uint32_t *)b);
}

void tally_sort(struct tally *tally) {
    qsort(tally->seen, tally->seen_count, sizeof *tally->seen, compare_numbers);
}

void tally_graphs(struct tally *tally, const struct graphs *graphs, const struct round *round,
                  size_t first, size_t end) {
    tally_clear(tally);
    for (size_t v = graphs->starts[first]; v < graphs->starts[end]; v++)
        tally_add(tally, round->of_vertex[v]);
}

/* The state of one round of refinement. */
struct refiner {
    const struct graphs *graphs;
    const struct round *before;
    struct round *round;
    bool ordered;
    struct tally tally; /* of the current vertex's neighbours */
    uint32_t *slots;    /* a hash table of colours, plus 1 */
    size_t slot_count;  /* a power of two */
    struct child *free_children;
};

static bool has_colour(const struct refiner *refiner, uint32_t vertex,
                       const struct colour *colour) {
    if (colour->parent != refiner->before->of_vertex[vertex] ||
        colour->child_count != refiner->tally.seen_count)
        return false;
    for (size_t i = 0; i < colour->child_count; i++) {
        if (refiner->tally.counts[colour->children[i].colour] != colour->children[i].count)
            return false;
    }
    return true;
}

static void add_colour(struct refiner *refiner, uint32_t vertex) {
    struct colour colour = {.children = refiner->free_children,
                            .child_count = (uint32_t)refiner->tally.seen_count,
                            .parent = refiner->before->of_vertex[vertex],
                            .label = refiner->graphs->labels[vertex],
                            .vertex = vertex};
    if (refiner->ordered)
        tally_sort(&refiner->tally);
    for (size_t i = 0; i < colour.child_count; i++) {
        struct child child = {refiner->tally.seen[i],
                              refiner->tally.counts[refiner->tally.seen[i]]};
        *refiner->free_children++ = child;
        colour.degree += child.count;
        colour.walks += child.count * refiner->before->colours[child.colour].walks;
    }
    refiner->round->colours[refiner->round->count++] = colour;
}

/* The hash only finds candidates: colours are compared in full, so they never collide. */
static uint32_t colour_of(struct refiner *refiner, uint32_t vertex) {
    const struct graphs *graphs = refiner->graphs;
    const uint32_t *before = refiner->before->of_vertex;
    uint64_t hash = random_mix(~(uint64_t)before[vertex]);
    tally_clear(&refiner->tally);
    for (size_t e = graphs->edge_starts[vertex]; e < graphs->edge_starts[vertex + 1]; e++) {
        tally_add(&refiner->tally, before[graphs->neighbours[e]]);
        hash += random_mix(before[graphs->neighbours[e]] + 1ULL);
    }
    for (;; hash++) {
        uint32_t *slot = &refiner->slots[hash & (refiner->slot_count - 1)];
        if (*slot == 0) {
            add_colour(refiner, vertex);
            *slot = (uint32_t)refiner->round->count;
            return *slot - 1;
        }
        if (has_colour(refiner, vertex, &refiner->round->colours[*slot - 1]))
            return *slot - 1;
    }
}

static int compare_colours(const void *left, const void *right) {
    const struct colour *a = left, *b = right;
    int result = a->parent != b->parent ? order(a->parent, b->parent) : order(a->degree, b->degree);
    /* With equal degrees, neither list can be a proper prefix of the other. */
    for (size_t i = 0; result == 0 && i < a->child_count; i++) {
        struct child x = a->children[i], y = b->children[i];
        result = x.colour != y.colour ? order(x.colour, y.colour) : order(x.count, y.count);
    }
    return result;
}

static void order_colours(struct round *round, size_t vertex_count, uint32_t *ranks) {
    qsort(round->colours, round->count, sizeof *round->colours, compare_colours);
    for (uint32_t c = 0; c < round->count; c++)
        ranks[round->of_vertex[round->colours[c].vertex]] = c;
    for (size_t v = 0; v < vertex_count; v++)
        round->of_vertex[v] = ranks[round->of_vertex[v]];
}

static bool refine(const struct graphs *graphs, bool ordered, struct round *round,
                   struct error *error) {
    struct refiner refiner = {graphs, round - 1, round, ordered, .slot_count = 2};
    size_t vertices = graphs->vertex_count;
    while (refiner.slot_count < 2 * vertices)
        refiner.slot_count *= 2;
    /* Room for the worst case costs nothing until it is written to. */
    round->colours = allocate(vertices, sizeof *round->colours, error);
    round->children = allocate(graphs->edge_starts[vertices], sizeof *round->children, error);
    round->of_vertex = allocate(vertices, sizeof *round->of_vertex, error);
    refiner.slots = allocate(refiner.slot_count, sizeof *refiner.slots, error);
    refiner.free_children = round->children;
    bool ok = round->colours && round->children && round->of_vertex && refiner.slots &&
              tally_open(&refiner.tally, refiner.before->count, error);
    for (uint32_t v = 0; ok && v < vertices; v++)
        round->of_vertex[v] = colour_of(&refiner, v);
    if (ok && ordered)
        order_colours(round, vertices, refiner.slots);
    tally_close(&refiner.tally);
    free(refiner.slots);
    return ok;
}

static bool colour_by_label(const struct graphs *graphs, struct round *round, struct error *error) {
    round->count = graphs->label_count;
    round->colours = allocate(round->count, sizeof *round->colours, error);
    round->of_vertex = allocate(graphs->vertex_count, sizeof *round->of_vertex, error);
    if (!round->colours || !round->of_vertex)
        return false;
    for (uint32_t c = 0; c < round->count; c++)
        round->colours[c] = (struct colour){.label = c, .walks = 1};
    for (size_t v = 0; v < graphs->vertex_count; v++)
        round->of_vertex[v] = graphs->labels[v];
    return true;
}

bool colouring_build(const struct graphs *graphs, unsigned length, bool ordered,
                     struct colouring *colouring, struct error *error) {
    *colouring = (struct colouring){.length = length};
    bool ok = colour_by_label(graphs, &colouring->rounds[0], error);
    for (unsigned i = 1; ok && i <= length; i++)
        ok = refine(graphs, ordered, &colouring->rounds[i], error);
    if (!ok)
        colouring_free(colouring);
    return ok;
}

void colouring_free(struct colouring *colouring) {
    for (unsigned i = 0; i <= colouring->length; i++) {
        free(colouring->rounds[i].colours);
        free(colouring->rounds[i].of_vertex);
        free(colouring->rounds[i].children);
    }
    *colouring = (struct colouring){0};
}
