#include "graph/panel.h"

#include "base/memory.h"

#include <stdlib.h>

/* Puts padding so far from every colour that it is skipped. Its square is still finite. */
#define PADDING_OWN 1e150

static size_t most_colours(const struct colouring *colouring) {
    return max_size(colouring->rounds[0].count, colouring->rounds[colouring->length].count);
}

bool panel_builder_open(struct panel_builder *builder, const struct graphs *graphs,
                        const struct colouring *colouring, struct error *error) {
    *builder = (struct panel_builder){graphs, colouring, .places = {NULL}};
    for (int i = 0; i < 2; i++)
        builder->places[i] = allocate(most_colours(colouring), sizeof(uint32_t), error);
    return builder->places[0] && builder->places[1] &&
           tally_open(&builder->tally, most_colours(colouring), error);
}

void panel_builder_close(struct panel_builder *builder) {
    tally_close(&builder->tally);
    free(builder->places[0]);
    free(builder->places[1]);
}

/* Hands out parts of one allocation. Without memory, it only adds up their sizes. */
struct arena {
    char *memory;
    size_t used;
};

static void *take(struct arena *arena, size_t count, size_t size) {
    void *part = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += round_up(count * size, sizeof(wide_count));
    return part;
}

/* Lists while they are being written. */
struct draft {
    uint32_t *starts, *items;
    double *weights;
    size_t count, entries;
};

static void draft_take(struct draft *draft, struct arena *arena, size_t lists, size_t entries) {
    *draft = (struct draft){.starts = take(arena, lists + 1, sizeof *draft->starts)};
    draft->items = take(arena, entries, sizeof *draft->items);
    draft->weights = take(arena, entries, sizeof *draft->weights);
}

static void draft_add(struct draft *draft, uint32_t item, double weight) {
    draft->items[draft->entries] = item;
    draft->weights[draft->entries++] = weight;
}

static void draft_end_list(struct draft *draft) {
    draft->starts[++draft->count] = (uint32_t)draft->entries;
}

static struct walk_lists draft_finish(struct draft *draft) {
    while (draft->count % WALK_TILE)
        draft_end_list(draft);
    return (struct walk_lists){draft->starts, draft->items, draft->weights, draft->count};
}

/* One level while it is being made. */
struct making {
    struct panel_builder *builder;
    struct panel *panel;
    struct panel_level *level;
    const struct round *round;
    uint32_t *places;
    const uint32_t *places_before; /* NULL at level 0 */
    struct draft children, parents, members;
};

/* Gives the tallied colours their places, and returns how many children they have. */
static size_t assign_places(struct making *making, bool columns) {
    const struct tally *tally = &making->builder->tally;
    const struct colour *colours = making->round->colours;
    size_t place = 0, children = 0;
    for (size_t i = 0; i < tally->seen_count; i++) {
        if (columns && i > 0 && colours[tally->seen[i]].label != colours[tally->seen[i - 1]].label)
            place = round_up(place, WALK_TILE);
        making->places[tally->seen[i]] = (uint32_t)place++;
        children += colours[tally->seen[i]].child_count;
    }
    making->level->count = round_up(place, WALK_TILE);
    return children;
}

static void take_arrays(struct making *making, struct arena *arena, size_t children) {
    struct panel_level *level = making->level;
    struct extent graphs = making->panel->graphs;
    const uint32_t *starts = making->builder->graphs->starts;
    size_t members =
        min_size(starts[graphs.end] - starts[graphs.first], level->count * extent_size(graphs));
    level->colours = take(arena, level->count, sizeof *level->colours);
    level->runs = take(arena, making->panel->label_count, sizeof *level->runs);
    level->sizes = take(arena, level->count, sizeof *level->sizes);
    level->own = take(arena, level->count, sizeof *level->own);
    level->exact_own = take(arena, level->count, sizeof *level->exact_own);
    draft_take(&making->children, arena, level->count, children);
    draft_take(&making->parents, arena, level->count, level->count);
    draft_take(&making->members, arena, round_up(extent_size(graphs), WALK_TILE), members);
}

static void list_colours(struct making *making, bool columns) {
    struct panel_level *level = making->level;
    struct panel *panel = making->panel;
    const struct tally *tally = &making->builder->tally;
    for (size_t place = 0; place < level->count; place++) {
        level->colours[place] = NO_COLOUR;
        level->own[place] = PADDING_OWN;
    }
    for (size_t i = 0, run = 0; i < tally->seen_count; i++) {
        const struct colour *colour = &making->round->colours[tally->seen[i]];
        size_t place = making->places[tally->seen[i]];
        level->colours[place] = tally->seen[i];
        level->sizes[place] = tally->counts[tally->seen[i]];
        level->own[place] = colour->walks;
        if (colour->walks > panel->most_walks)
            panel->most_walks = colour->walks;
        if (colour->label != panel->labels[run])
            level->runs[++run].first = place;
        level->runs[run].end = round_up(place + 1, columns ? WALK_TILE : 1);
    }
}

static void list_relatives(struct making *making) {
    struct panel_level *level = making->level;
    for (size_t place = 0; place < level->count; place++) {
        if (making->places_before && level->colours[place] != NO_COLOUR) {
            const struct colour *colour = &making->round->colours[level->colours[place]];
            for (size_t i = 0; i < colour->child_count; i++)
                draft_add(&making->children, making->places_before[colour->children[i].colour],
                          colour->children[i].count);
            draft_add(&making->parents, making->places_before[colour->parent], 1);
        }
        draft_end_list(&making->children);
        draft_end_list(&making->parents);
    }
    level->children = draft_finish(&making->children);
    level->parents = draft_finish(&making->parents);
}

static void list_members(struct making *making) {
    struct tally *tally = &making->builder->tally;
    for (size_t g = making->panel->graphs.first; g < making->panel->graphs.end; g++) {
        tally_graphs(tally, making->builder->graphs, making->round, g, g + 1);
        tally_sort(tally);
        for (size_t i = 0; i < tally->seen_count; i++)
            draft_add(&making->members, making->places[tally->seen[i]],
                      tally->counts[tally->seen[i]]);
        draft_end_list(&making->members);
    }
    making->level->members = draft_finish(&making->members);
}

/* The colours of round 0 are the labels. */
static bool list_labels(const struct tally *tally, struct panel *panel, struct error *error) {
    panel->label_count = tally->seen_count;
    panel->labels = allocate(panel->label_count, sizeof *panel->labels, error);
    if (panel->labels)
        memcpy(panel->labels, tally->seen, panel->label_count * sizeof *panel->labels);
    return panel->labels != NULL;
}

static bool build_level(struct panel_builder *builder, struct panel *panel, size_t i, bool columns,
                        struct error *error) {
    struct making making = {builder,
                            panel,
                            &panel->levels[i],
                            &builder->colouring->rounds[i],
                            builder->places[i % 2],
                            .places_before = i ? builder->places[1 - i % 2] : NULL};
    tally_graphs(&builder->tally, builder->graphs, making.round, panel->graphs.first,
                 panel->graphs.end);
    tally_sort(&builder->tally);
    if (i == 0 && !list_labels(&builder->tally, panel, error))
        return false;
    size_t children = assign_places(&making, columns);
    struct arena arena = {0};
    take_arrays(&making, &arena, children);
    making.level->memory = allocate(arena.used, 1, error);
    if (!making.level->memory)
        return false;
    take_arrays(&making, &(struct arena){making.level->memory, 0}, children);
    list_colours(&making, columns);
    list_relatives(&making);
    list_members(&making);
    panel->widest = max_size(panel->widest, making.level->count);
    return true;
}

bool panel_build(struct panel_builder *builder, struct extent graphs, bool columns,
                 struct panel *panel, struct error *error) {
    *panel = (struct panel){graphs, .level_count = builder->colouring->length + 1};
    panel->levels = allocate(panel->level_count, sizeof *panel->levels, error);
    bool ok = panel->levels != NULL;
    for (size_t i = 0; ok && i < panel->level_count; i++)
        ok = build_level(builder, panel, i, columns, error);
    return ok;
}

void panel_free(struct panel *panel) {
    for (size_t i = 0; panel->levels && i < panel->level_count; i++)
        free(panel->levels[i].memory);
    free(panel->levels);
    free(panel->labels);
    *panel = (struct panel){0};
}
