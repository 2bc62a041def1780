#include "graph/folds.h"

#include "base/random.h"

#include <stdlib.h>

/* Above the keys in base/random.h. Each repeat has a stream, and so has each of its folds. */
static struct random fold_stream(uint64_t seed, size_t repeat, size_t stream) {
    return random_stream(seed, ((uint64_t)repeat + 1) << 32 | stream);
}

static bool list_by_class(const struct graphs *graphs, uint32_t *list, struct error *error) {
    uint32_t *next = allocate(graphs->class_count + 1, sizeof *next, error);
    if (!next)
        return false;
    for (size_t g = 0; g < graphs->count; g++)
        next[graphs->classes[g] + 1]++;
    for (size_t c = 0; c < graphs->class_count; c++)
        next[c + 1] += next[c];
    for (uint32_t g = 0; g < graphs->count; g++)
        list[next[graphs->classes[g]]++] = g;
    free(next);
    return true;
}

/* Deals the folds round like cards, and shuffles them within each class. So the folds' sizes differ
 * by at most one, in all and in each class. */
static void deal(struct graph_list list, const uint32_t *classes, uint32_t folds,
                 struct random random, uint32_t *fold_at) {
    for (size_t i = 0, first = 0; i < list.count; i++) {
        fold_at[i] = (uint32_t)(i % folds);
        if (i + 1 == list.count || classes[list.items[i + 1]] != classes[list.items[i]]) {
            random_shuffle(&random, fold_at + first, i + 1 - first);
            first = i + 1;
        }
    }
}

static struct partition divide(struct graph_list list, const uint32_t *fold_at, size_t fold,
                               uint32_t *memory) {
    size_t held = 0;
    for (size_t i = 0; i < list.count; i++)
        held += fold_at[i] == fold;
    struct partition partition = {{memory + held, 0}, {memory, 0}};
    for (size_t i = 0; i < list.count; i++) {
        struct graph_list *part = fold_at[i] == fold ? &partition.test : &partition.train;
        part->items[part->count++] = list.items[i];
    }
    return partition;
}

/* Evenly spaced graphs keep the classes' proportions. */
static void thin(struct graph_list *list, size_t size) {
    if (size == 0 || list->count <= size)
        return;
    for (size_t i = 0; i < size; i++)
        list->items[i] = list->items[i * list->count / size];
    list->count = size;
}

bool nested_fold_make(const struct graphs *graphs, uint64_t seed, size_t repeat, size_t fold,
                      size_t inner_size, struct nested_fold *nested, struct error *error) {
    size_t count = graphs->count;
    uint32_t *memory = nested->memory = allocate((3 + INNER_FOLDS) * count, sizeof *memory, error);
    if (!memory || !list_by_class(graphs, memory, error))
        return false;
    struct graph_list all = {memory, count};
    uint32_t *fold_at = memory + count;
    deal(all, graphs->classes, OUTER_FOLDS, fold_stream(seed, repeat, 0), fold_at);
    nested->outer = divide(all, fold_at, fold, memory + 2 * count);
    struct graph_list train = nested->outer.train;
    deal(train, graphs->classes, INNER_FOLDS, fold_stream(seed, repeat, fold + 1), fold_at);
    for (size_t i = 0; i < INNER_FOLDS; i++) {
        nested->inner[i] = divide(train, fold_at, i, memory + (3 + i) * count);
        thin(&nested->inner[i].train, inner_size);
    }
    return true;
}

void nested_fold_free(struct nested_fold *nested) {
    free(nested->memory);
    nested->memory = NULL;
}
