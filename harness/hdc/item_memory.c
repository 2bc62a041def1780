#include "hdc/item_memory.h"

#include "base/random.h"
#include "hdc/encoded.h"

#include <stdlib.h>
#include <string.h>

enum {
    CODE_POINTS = 0x110000,
    COLUMN_WORDS = COLUMN_BYTES / 8,
    /* Beyond this, a column of pairs misses the cache by more than it saves in loads. */
    MAX_PAIRED_SYMBOLS = 64,
    /* And beyond this, all the columns together miss the last cache. */
    MAX_PAIRED_BYTES = 16 << 20,
    /* Making a row costs about as much as using it this many times. */
    USES_TO_REPAY = 16,
};

void base_vector(int8_t *bits, const struct arch *arch, uint64_t seed, uint32_t key) {
    struct random random = random_stream(seed, key);
    uint32_t dim = arch->dim, left = (dim * arch->sparsity + 50) / 100;
    for (uint32_t d = 0; d < dim; d++) {
        bool set = random_below(&random, dim - d) < left;
        bits[d] = (int8_t)set;
        left -= set;
    }
}

uint32_t *vocabulary_of(const struct corpus *corpus, size_t *size, struct error *error) {
    size_t count = corpus_token_count(corpus);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= corpus->tokens[i];
    size_t bound = min_size((size_t)bits + 1, CODE_POINTS);
    uint32_t *vocabulary = allocate(bound, sizeof *vocabulary, error);
    if (!vocabulary)
        return NULL;
    for (size_t i = 0; i < count; i++)
        vocabulary[corpus->tokens[i]] = 1;
    *size = 0;
    for (uint32_t token = 0; token < bound; token++) {
        if (vocabulary[token])
            vocabulary[(*size)++] = token;
    }
    return vocabulary;
}

static uint32_t symbol_of(const struct item_memory *items, uint32_t token) {
    return items->symbol_of[token < items->beyond ? token : items->beyond];
}

static uint32_t single_row(const struct item_memory *items, uint32_t place, uint32_t symbol) {
    return 1 + place * items->symbols + symbol;
}

/* Pairs end at the last place, so a gram of odd size starts with a single symbol. */
static uint32_t pair_row(const struct item_memory *items, uint32_t place, uint32_t first,
                         uint32_t second) {
    uint32_t symbols = items->symbols;
    return single_row(items, items->arch.gram, (place / 2 * symbols + first) * symbols + second);
}

static uint64_t *row_at(const struct item_memory *items, size_t column, uint32_t row) {
    return (uint64_t *)items->rows.data +
           (column * items->table.column_stride + (size_t)row * COLUMN_BYTES) / 8;
}

static bool may_pair(const struct item_memory *items) {
    return items->arch.gram > 1 && items->symbols <= MAX_PAIRED_SYMBOLS &&
           pair_row(items, items->arch.gram, 0, 0) * plane_size(items->arch.dim) / 8 <=
               MAX_PAIRED_BYTES;
}

static void make_constant_rows(struct item_memory *items) {
    int neutral = items->table.op == BITS_AND ? 0xFF : 0;
    for (size_t column = 0; column < items->table.column_count; column++) {
        memset(row_at(items, column, 0), 0, COLUMN_BYTES);
        for (uint32_t place = 0; place < items->arch.gram; place++)
            memset(row_at(items, column, single_row(items, place, items->symbols - 1)), neutral,
                   COLUMN_BYTES);
    }
}

static enum bit_op bit_op_of(const struct arch *arch) {
    if (arch->op == BIND_MULT)
        return arch->base == TYPE_BINARY ? BITS_AND : BITS_XOR; /* See make_symbol(). */
    return arch->op == BIND_XOR ? BITS_XOR : arch->op == BIND_AND ? BITS_AND : BITS_OR;
}

bool item_memory_reset(struct item_memory *items, const struct arch *arch, uint64_t seed,
                       const uint32_t *vocabulary, size_t size, const struct compute *compute,
                       struct error *error) {
    free(items->symbol_of);
    free(items->made);
    *items = (struct item_memory){.arch = *arch,
                                  .seed = seed,
                                  .compute = *compute,
                                  .rows = items->rows,
                                  .vocabulary = vocabulary,
                                  .beyond = size ? vocabulary[size - 1] + 1 : 0,
                                  .symbols = (uint32_t)size + 2};
    size_t rows = pair_row(items, may_pair(items) ? arch->gram : 0, 0, 0);
    size_t columns = plane_size(arch->dim) / COLUMN_BITS, bytes = rows * COLUMN_BYTES * columns;
    if (bytes > 1 << 30 && bytes > usable_memory() / 2)
        return FAIL(error,
                    "%zu different characters at dim=%u and gram=%u need %zu MiB, more than half "
                    "of this machine's memory; choose a smaller dim or gram",
                    size, arch->dim, arch->gram, bytes >> 20);
    items->symbol_of = allocate(items->beyond + 1, sizeof *items->symbol_of, error);
    items->made = allocate(items->symbols, sizeof *items->made, error);
    if (!items->symbol_of || !items->made || !buffer_reserve(&items->rows, bytes, 1, error))
        return false;
    for (uint32_t i = 0; i < size; i++)
        items->symbol_of[vocabulary[i]] = i + 1;
    items->table = (struct gram_table){items->rows.data, rows * COLUMN_BYTES, columns, arch->gram,
                                       bit_op_of(arch)};
    make_constant_rows(items);
    return true;
}

void item_memory_free(struct item_memory *items) {
    free(items->symbol_of);
    free(items->made);
    buffer_free(&items->rows);
    *items = (struct item_memory){0};
}

/* `scratch` is two planes of zeros and ones. */
static void make_symbol(const struct item_memory *items, uint32_t symbol, uint64_t *scratch) {
    const struct arch *arch = &items->arch;
    int8_t *base = (int8_t *)scratch + plane_size(arch->dim);
    base_vector(base, arch, items->seed,
                symbol ? items->vocabulary[symbol - 1] : STREAM_UNKNOWN_TOKEN);
    for (uint32_t place = 0; place < arch->gram; place++) {
        size_t later = arch->gram - 1 - place;
        items->compute.kernels->rotate_i8((int8_t *)scratch, base, arch->dim, later * arch->shift);
        /* XNOR(a, b) is XOR(NOT a, b), so a bipolar product inverts all places but the last. */
        bool invert = later && arch->op == BIND_MULT && arch->base == TYPE_BIPOLAR;
        for (size_t column = 0; column < items->table.column_count; column++) {
            const uint64_t *elements = scratch + column * COLUMN_BITS / 8;
            uint64_t *row = row_at(items, column, single_row(items, place, symbol));
            for (size_t w = 0; w < COLUMN_WORDS; w++) {
                uint64_t word = 0;
                for (size_t k = 0; k < 8; k++)
                    word |= elements[k * COLUMN_WORDS + w] << k;
                row[w] = invert ? ~word : word;
            }
        }
    }
}

static bool make_symbols(const struct item_memory *items, const uint32_t *symbols, size_t count,
                         struct error *error) {
    size_t work = count * items->arch.dim >> 19, words = plane_size(items->arch.dim) / 4;
    size_t threads = min_size((size_t)items->compute.threads, work + 1);
    uint64_t *scratch = allocate(threads * words, sizeof *scratch, error);
    if (!scratch)
        return false;
#pragma omp parallel for num_threads((int)threads)
    for (size_t thread = 0; thread < threads; thread++) {
        for (size_t i = thread; i < count; i += threads)
            make_symbol(items, symbols[i], scratch + thread * words);
    }
    free(scratch);
    return true;
}

static void bind_rows(uint64_t *restrict out, const uint64_t *a, const uint64_t *b,
                      enum bit_op op) {
    for (size_t w = 0; w < COLUMN_WORDS; w++)
        out[w] = op == BITS_XOR ? a[w] ^ b[w] : op == BITS_AND ? a[w] & b[w] : a[w] | b[w];
}

static void make_pairs(struct item_memory *items) {
    uint32_t gram = items->arch.gram, symbols = items->symbols;
    for (size_t column = 0; column < items->table.column_count; column++) {
        for (uint32_t place = gram % 2; place < gram; place += 2) {
            const uint64_t *seconds = row_at(items, column, single_row(items, place + 1, 0));
            for (uint32_t first = 0; first < symbols; first++) {
                const uint64_t *row = row_at(items, column, single_row(items, place, first));
                uint64_t *out = row_at(items, column, pair_row(items, place, first, 0));
                for (size_t at = 0; at < (size_t)symbols * COLUMN_WORDS; at += COLUMN_WORDS)
                    bind_rows(out + at, row, seconds + at, items->table.op);
            }
        }
    }
    items->paired = true;
    items->table.terms = (gram + 1) / 2;
}

static bool make_needed(struct item_memory *items, const struct corpus *samples,
                        struct error *error) {
    bool all = items->tokens_seen >= (size_t)USES_TO_REPAY * items->symbols;
    size_t candidates = all ? items->symbols - 1 : corpus_token_count(samples), count = 0;
    uint32_t *needed = allocate(min_size(candidates, items->symbols), sizeof *needed, error);
    if (!needed)
        return false;
    for (size_t i = 0; i < candidates; i++) {
        uint32_t symbol = all ? (uint32_t)i : symbol_of(items, samples->tokens[i]);
        if (!items->made[symbol])
            needed[count++] = symbol;
        items->made[symbol] = true;
    }
    bool ok = count == 0 || make_symbols(items, needed, count, error);
    for (size_t i = 0; !ok && i < count; i++)
        items->made[needed[i]] = false;
    free(needed);
    items->complete = ok && all;
    return ok;
}

bool item_memory_prepare(struct item_memory *items, const struct corpus *samples,
                         struct error *error) {
    items->tokens_seen += corpus_token_count(samples);
    if (!items->complete && !make_needed(items, samples, error))
        return false;
    if (!items->paired && may_pair(items) &&
        items->tokens_seen >= (size_t)USES_TO_REPAY * items->symbols * items->symbols)
        make_pairs(items);
    return true;
}

void item_memory_index(const struct item_memory *items, uint32_t *restrict offsets,
                       const uint32_t *tokens, size_t length, size_t count) {
    uint32_t symbols[GRAM_RUN_MAX + MAX_GRAM] = {0}, neutral = items->symbols - 1;
    uint32_t gram = items->arch.gram, skipped = gram - (uint32_t)length;
    for (size_t i = 0; i < count + length - 1; i++)
        symbols[skipped + i] = symbol_of(items, tokens[i]);

    size_t terms = items->table.terms;
    for (uint32_t place = 0; place < gram; place++, offsets++) {
        const uint32_t *at = symbols + place;
        if (!items->paired || (gram - place) % 2) {
            for (size_t g = 0; g < count; g++)
                offsets[g * terms] =
                    single_row(items, place, place < skipped ? neutral : at[g]) * COLUMN_BYTES;
            continue;
        }
        for (size_t g = 0; g < count; g++)
            offsets[g * terms] = pair_row(items, place, place < skipped ? neutral : at[g],
                                          place + 1 < skipped ? neutral : at[g + 1]) *
                                 COLUMN_BYTES;
        place++;
    }
}

size_t item_memory_count_unknown(const struct item_memory *items, const uint32_t *tokens,
                                 size_t count) {
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++)
        unknown += symbol_of(items, tokens[i]) == 0;
    return unknown;
}
