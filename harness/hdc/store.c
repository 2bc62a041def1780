#include "hdc/store.h"

#include <stdlib.h>

size_t store_full_size(const struct corpus *corpus, const struct arch *arch) {
    size_t planes = corpus->count;
    for (size_t i = 0; arch->encoded > TYPE_INT8 && i < corpus->count; i++) {
        for (size_t grams = gram_count(arch, corpus_length(corpus, i)); grams > 255; grams >>= 8)
            planes++;
    }
    return planes * row_size(arch) + corpus->count * sizeof(struct store_slot);
}

static void free_slots(struct store *store) {
    for (size_t s = 0; store->slots && s < store->capacity + store->spare_count; s++)
        free(store->slots[s].x.upper);
    free(store->slots);
    free(store->slot_of);
}

bool store_reset(struct store *store, const struct corpus *corpus, const struct arch *arch,
                 size_t memory, size_t spares, struct error *error) {
    free_slots(store);
    size_t full = store_full_size(corpus, arch);
    size_t capacity =
        full <= memory ? corpus->count : (size_t)((wide)corpus->count * memory / full);
    *store = (struct store){corpus, row_size(arch), capacity, .spare_count = spares,
                            .rows = store->rows};
    store->slots = allocate(capacity + spares, sizeof *store->slots, error);
    store->slot_of = allocate(corpus->count, sizeof *store->slot_of, error);
    return store->slots && store->slot_of &&
           buffer_reserve(&store->rows, capacity + spares, store->row_size, error);
}

void store_free(struct store *store) {
    free_slots(store);
    buffer_free(&store->rows);
    *store = (struct store){0};
}

/* The spare rows come first in memory, so that a store that keeps nothing touches little. */
static struct encoded *occupy(struct store *store, size_t s, uint32_t sample) {
    struct store_slot *slot = &store->slots[s];
    bool kept = s < store->capacity;
    size_t row = kept ? s + store->spare_count : s - store->capacity;
    slot->x.row = (int8_t *)store->rows.data + row * store->row_size;
    slot->sample = sample;
    slot->last_pass = store->pass;
    if (kept)
        store->slot_of[sample] = (uint32_t)s + 1;
    return &slot->x;
}

struct encoded *store_place(struct store *store, uint32_t sample, size_t position, size_t spare) {
    return occupy(store, position < store->filled ? position : store->capacity + spare, sample);
}

void store_next_pass(struct store *store) {
    store->pass++;
    store->hand = 0;
}

/* A sample in its first pass gets no slot, since most are never asked for again. Later it gets a
 * new one, or one idle for the last quarter of the passes, or else just the given spare. */
static struct encoded *find_room(struct store *store, uint32_t sample, size_t spare) {
    if (store->pass > 1 && store->filled < store->capacity)
        return occupy(store, store->filled++, sample);
    while (store->pass > 1 && store->hand < store->filled) {
        struct store_slot *slot = &store->slots[store->hand++];
        if (slot->last_pass + 2 + store->pass / 4 <= store->pass) {
            store->slot_of[slot->sample] = 0;
            return occupy(store, store->hand - 1, sample);
        }
    }
    return occupy(store, store->capacity + spare, sample);
}

static const struct encoded *find_kept(struct store *store, uint32_t sample) {
    if (!store->slot_of[sample])
        return NULL;
    struct store_slot *slot = &store->slots[store->slot_of[sample] - 1];
    slot->last_pass = store->pass;
    return &slot->x;
}

bool store_fetch(struct store *store, struct encoder *encoder, const uint32_t *samples,
                 size_t count, const struct encoded **vectors, struct error *error) {
    uint32_t missing[ENCODER_BATCH];
    struct encoded *places[ENCODER_BATCH];
    size_t missed = 0;
    for (size_t i = 0; i < count; i++) {
        vectors[i] = find_kept(store, samples[i]);
        if (vectors[i])
            continue;
        missing[missed] = samples[i];
        vectors[i] = places[missed] = find_room(store, samples[i], missed + 1);
        missed++;
    }
    return !missed || encoder_run(encoder, store->corpus, missing, places, missed, NULL, error);
}

const struct encoded *store_fetch_extra(struct store *store, struct encoder *encoder,
                                        uint32_t sample, struct error *error) {
    const struct encoded *kept = find_kept(store, sample);
    if (kept)
        return kept;
    struct encoded *x = find_room(store, sample, 0);
    return encoder_run(encoder, store->corpus, &sample, &x, 1, NULL, error) ? x : NULL;
}
