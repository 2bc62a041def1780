/* The item memory: each token's base vector, rotated for each place in a gram, in the layout that
 * the n-gram kernel reads. Vectors are made when first needed, so a short input costs little. */
#ifndef HDLAB_HDC_ITEM_MEMORY_H
#define HDLAB_HDC_ITEM_MEMORY_H

#include "base/compute.h"
#include "base/memory.h"
#include "data/corpus.h"
#include "hdc/arch.h"

/* Writes a token's base vector as ones and zeros. `key` is a code point or STREAM_UNKNOWN_TOKEN. */
void base_vector(int8_t *bits, const struct arch *arch, uint64_t seed, uint32_t key);

/* The corpus's code points, ascending, to be released with free(). */
uint32_t *vocabulary_of(const struct corpus *corpus, size_t *size, struct error *error);

/* Symbols number the tokens: 0 is the unknown one, then comes the vocabulary, and the last binds
 * to no effect, which fills the first places of a short gram.
 *
 * The table's rows are: zeros; each symbol at each place; and, for a small vocabulary, each pair of
 * symbols already bound at each pair of places, which halves the loads that a gram needs. */
struct item_memory {
    struct arch arch;
    uint64_t seed;
    struct compute compute;
    struct gram_table table;
    struct buffer rows;
    const uint32_t *vocabulary;
    uint32_t *symbol_of; /* by code point, up to `beyond`, which stands for all greater ones */
    uint32_t beyond, symbols;
    bool *made;
    bool complete, paired;
    size_t tokens_seen;
};

/* Starts from {0} or from an earlier use. The vocabulary must outlive this use. */
bool item_memory_reset(struct item_memory *items, const struct arch *arch, uint64_t seed,
                       const uint32_t *vocabulary, size_t size, const struct compute *compute,
                       struct error *error);
void item_memory_free(struct item_memory *items);

/* Makes what these samples need. Afterwards any number of threads may encode them. */
bool item_memory_prepare(struct item_memory *items, const struct corpus *samples,
                         struct error *error);

/* Writes the table offsets of `count` (at most GRAM_RUN_MAX) consecutive grams of `length` tokens,
 * the first of which starts at `tokens`. */
void item_memory_index(const struct item_memory *items, uint32_t *offsets, const uint32_t *tokens,
                       size_t length, size_t count);

size_t item_memory_count_unknown(const struct item_memory *items, const uint32_t *tokens,
                                 size_t count);

#endif
