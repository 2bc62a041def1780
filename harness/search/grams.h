/* How often each n-gram of tokens occurs in each class of a corpus. */
#ifndef HDLAB_SEARCH_GRAMS_H
#define HDLAB_SEARCH_GRAMS_H

#include "data/corpus.h"

struct gram_count {
    uint32_t class, count;
};

/* A gram is known by a 64-bit hash. Among ten million distinct grams, the chance that any two are
 * taken for one is about 3 in a million, and every machine would do the same. */
struct gram_slot {
    uint64_t key;
    uint32_t first, classes; /* its run in `counts`; a slot without classes is free */
};

struct gram_index {
    size_t length;   /* of the grams; a shorter sample is one gram */
    size_t distinct; /* grams */
    size_t mask;     /* the number of slots, less one */
    struct gram_slot *slots;
    struct gram_count *counts; /* only those that are not zero */
    uint64_t *totals;          /* of each class */
};

/* Call gram_index_free() even if this fails. */
bool gram_index_build(struct gram_index *table, const struct corpus *corpus, size_t length,
                      struct error *error);
void gram_index_free(struct gram_index *table);

/* Yields a sample's grams a batch at a time, having asked the cache for their slots. Start from
 * {table, corpus, sample}. */
enum { GRAM_BATCH = 64 };
struct gram_cursor {
    const struct gram_index *table;
    const struct corpus *corpus;
    size_t sample, position;
    uint64_t keys[GRAM_BATCH];
};

/* Returns the number of keys, and 0 at the end. */
size_t gram_cursor_next(struct gram_cursor *cursor);

/* The gram's slot, or the free one that it would take. */
static inline struct gram_slot *gram_find(const struct gram_index *table, uint64_t key) {
    size_t at = key & table->mask;
    while (table->slots[at].classes && table->slots[at].key != key)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

#endif
