/* A panel is the colours of a few consecutive graphs, laid out as one side of a matrix. The rows of
 * a recursion are one graph's panel. Its columns are a panel of many, which share their colours. */
#ifndef HDLAB_GRAPH_PANEL_H
#define HDLAB_GRAPH_PANEL_H

#include "graph/colours.h"
#include "kernels/walk_kernels.h"

#define NO_COLOUR UINT32_MAX

__extension__ typedef unsigned __int128 wide_count;

struct extent {
    size_t first, end;
};

static inline size_t extent_size(struct extent extent) {
    return extent.end - extent.first;
}

/* Colours stand in ascending order, so sums over lists have the same order in every panel. */
struct panel_level {
    size_t count;        /* of places: a multiple of WALK_TILE */
    uint32_t *colours;   /* at each place; NO_COLOUR for padding */
    struct extent *runs; /* the places of each label of the panel */
    double *sizes;       /* vertices at each place */
    /* Lists for each place, of places in the level before, and for each graph, of its places. */
    struct walk_lists children, parents, members;
    /* What the recursion needs of each colour alone. See recursion_measure(). */
    double *own;
    wide_count *exact_own;
    void *memory;
};

struct panel {
    struct extent graphs;
    struct panel_level *levels;
    size_t level_count;
    uint32_t *labels; /* ascending */
    size_t label_count;
    size_t widest;     /* level's count */
    double most_walks; /* from any vertex, at any level */
};

/* Scratch space for making panels. */
struct panel_builder {
    const struct graphs *graphs;
    const struct colouring *colouring;
    struct tally tally;
    uint32_t *places[2]; /* of colours, at even and odd levels */
};

bool panel_builder_open(struct panel_builder *builder, const struct graphs *graphs,
                        const struct colouring *colouring, struct error *error);
void panel_builder_close(struct panel_builder *builder);

/* In a panel for `columns`, each label's run is padded to whole tiles. Free it even on failure. */
bool panel_build(struct panel_builder *builder, struct extent graphs, bool columns,
                 struct panel *panel, struct error *error);
void panel_free(struct panel *panel);

#endif
