#include "search/grams.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 1024 };

/* While counting, a slot's `first` is the newest of a chain of these. The classes are counted one
 * after another, so only the newest can still grow. */
struct link {
    struct gram_count entry;
    uint32_t older;
};

struct chains {
    struct link *links;
    size_t count, capacity;
};

size_t gram_cursor_next(struct gram_cursor *cursor) {
    const struct corpus *corpus = cursor->corpus;
    size_t tokens = corpus_length(corpus, cursor->sample);
    size_t length = min_size(cursor->table->length, tokens);
    size_t count = min_size(GRAM_BATCH, tokens - length + 1 - cursor->position);
    const uint32_t *text = corpus->tokens + corpus->starts[cursor->sample] + cursor->position;
    for (size_t g = 0; g < count; g++) {
        uint64_t key = length;
        /* Three code points fit in a word. */
        for (size_t i = 0; i < length; i += 3) {
            uint64_t word = 0;
            for (size_t k = i; k < min_size(i + 3, length); k++)
                word = word << 21 | text[g + k];
            key = random_mix(key * 0x9E3779B97F4A7C15 + word);
        }
        cursor->keys[g] = key;
        __builtin_prefetch(&cursor->table->slots[key & cursor->table->mask]);
    }
    cursor->position += count;
    return count;
}

/* Keeps the table at most three quarters full, even after another batch. */
static bool make_room(struct gram_index *table, struct error *error) {
    size_t size = table->slots ? table->mask + 1 : 0;
    if (table->distinct + GRAM_BATCH <= size / 4 * 3)
        return true;
    struct gram_index larger = {.mask = max_size(2 * size, FIRST_SLOTS) - 1};
    larger.slots = allocate(larger.mask + 1, sizeof *larger.slots, error);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < size; i++) {
        if (table->slots[i].classes)
            *gram_find(&larger, table->slots[i].key) = table->slots[i];
    }
    free(table->slots);
    table->slots = larger.slots;
    table->mask = larger.mask;
    return true;
}

static bool count_sample(struct gram_index *table, struct chains *chains,
                         const struct corpus *corpus, size_t sample, struct error *error) {
    uint32_t class = corpus->labels[sample];
    struct gram_cursor cursor = {table, corpus, sample, 0, {0}};
    for (size_t count; (count = gram_cursor_next(&cursor));) {
        if (!grow(&chains->links, &chains->capacity, chains->count + count, sizeof(struct link),
                  error))
            return false;
        for (size_t g = 0; g < count; g++) {
            struct gram_slot *slot = gram_find(table, cursor.keys[g]);
            if (slot->classes && chains->links[slot->first].entry.class == class) {
                chains->links[slot->first].entry.count++;
                continue;
            }
            table->distinct += !slot->classes;
            chains->links[chains->count] = (struct link){{class, 1}, slot->first};
            *slot =
                (struct gram_slot){cursor.keys[g], (uint32_t)chains->count++, slot->classes + 1};
        }
        table->totals[class] += count;
        if (!make_room(table, error))
            return false;
    }
    return true;
}

/* Lays each chain out as one run. */
static bool gather(struct gram_index *table, const struct chains *chains, struct error *error) {
    table->counts = allocate(chains->count, sizeof *table->counts, error);
    if (!table->counts)
        return false;
    uint32_t used = 0;
    for (size_t i = 0; chains->links && i <= table->mask; i++) {
        struct gram_slot *slot = &table->slots[i];
        uint32_t link = slot->first;
        slot->first = used;
        for (uint32_t k = 0; k < slot->classes; k++, link = chains->links[link].older)
            table->counts[used++] = chains->links[link].entry;
    }
    return true;
}

/* The samples' numbers, class by class, to be released with free(). */
static uint32_t *order_by_class(const struct corpus *corpus, struct error *error) {
    size_t *next = allocate(corpus->class_count + 1, sizeof *next, error);
    uint32_t *order = next ? allocate(corpus->count, sizeof *order, error) : NULL;
    if (order) {
        for (size_t i = 0; i < corpus->count; i++)
            next[corpus->labels[i] + 1]++;
        for (size_t c = 0; c < corpus->class_count; c++)
            next[c + 1] += next[c];
        for (size_t i = 0; i < corpus->count; i++)
            order[next[corpus->labels[i]]++] = (uint32_t)i;
    }
    free(next);
    return order;
}

bool gram_index_build(struct gram_index *table, const struct corpus *corpus, size_t length,
                      struct error *error) {
    *table = (struct gram_index){.length = length};
    if (corpus_token_count(corpus) > UINT32_MAX)
        return FAIL(error, "naive Bayes takes at most %u training tokens", UINT32_MAX);
    table->totals = allocate(corpus->class_count, sizeof *table->totals, error);
    uint32_t *order = order_by_class(corpus, error);
    struct chains chains = {0};
    bool ok = table->totals && order && make_room(table, error);
    for (size_t i = 0; ok && i < corpus->count; i++)
        ok = count_sample(table, &chains, corpus, order[i], error);
    ok = ok && gather(table, &chains, error);
    free(chains.links);
    free(order);
    return ok;
}

void gram_index_free(struct gram_index *table) {
    free(table->slots);
    free(table->counts);
    free(table->totals);
    *table = (struct gram_index){0};
}
