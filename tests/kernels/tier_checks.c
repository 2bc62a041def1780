#include "kernels/tier_checks.h"

#include "support/testing.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum fill { RANDOM, LOWEST, HIGHEST, ALL_ONES, SMALL };
enum { MOST_ROWS = 1100, MOST_MAPS = 64 };

/* One round of checks. Every array lies against a page that cannot be touched, at its start or at
 * its end, so that any access beyond it is fatal; odd lengths then also make it unaligned. */
struct round {
    const struct kernels *tier;
    size_t dim;
    enum fill fill;
    struct random random;
    size_t map_count;
    struct {
        char *start;
        size_t size;
    } maps[MOST_MAPS];
};

static void *guarded(struct round *round, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), inside = round_up(bytes, page);
    char *map = mmap(NULL, inside + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(map != MAP_FAILED && round->map_count < MOST_MAPS);
    assert_true(inside == 0 || mprotect(map + page, inside, PROT_READ | PROT_WRITE) == 0);
    round->maps[round->map_count].start = map;
    round->maps[round->map_count++].size = inside + 2 * page;
    return map + page + (random_below(&round->random, 4) ? inside - bytes : 0);
}

static void release(struct round *round) {
    for (; round->map_count; round->map_count--)
        munmap(round->maps[round->map_count - 1].start, round->maps[round->map_count - 1].size);
}

static void *integers(struct round *round, size_t count, size_t size) {
    char *array = guarded(round, count * size);
    uint64_t lowest = UINT64_C(1) << (8 * size - 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t drawn = random_next(&round->random);
        const uint64_t choices[] = {drawn, lowest, lowest - 1, UINT64_MAX, drawn % 5 - 2};
        memcpy(array + i * size, &choices[round->fill], size);
    }
    return array;
}

static uint64_t *bits(struct round *round) {
    uint64_t *words = integers(round, bit_words(round->dim), 8);
    if (round->dim % 64)
        words[round->dim / 64] &= (UINT64_C(1) << round->dim % 64) - 1;
    return words;
}

/* Two outputs with the same contents: the tier's, and the reference's. */
struct outputs {
    void *actual, *expected;
    size_t bytes;
};

static struct outputs outputs(struct round *round, size_t count, size_t size) {
    struct outputs both = {integers(round, count, size), guarded(round, count * size),
                           count * size};
    memcpy(both.expected, both.actual, both.bytes);
    return both;
}

static void agree(const struct round *round, const char *kernel, const void *actual,
                  const void *expected, size_t bytes) {
    if (memcmp(actual, expected, bytes) != 0)
        fail_test("%s on %s differs at dim %zu, fill %d", kernel, round->tier->name, round->dim,
                  round->fill);
}

#define SAME_OUTPUT(round, kernel, out, ...)                                                       \
    ((round)->tier->kernel((out).actual, __VA_ARGS__),                                             \
     scalar_kernels.kernel((out).expected, __VA_ARGS__),                                           \
     agree(round, #kernel, (out).actual, (out).expected, (out).bytes))

#define SAME_RESULT(round, type, kernel, ...)                                                      \
    agree(round, #kernel, (type[]){(round)->tier->kernel(__VA_ARGS__)},                            \
          (type[]){scalar_kernels.kernel(__VA_ARGS__)}, sizeof(type))

static size_t below(struct round *round, size_t bound) {
    return random_below(&round->random, (uint32_t)bound);
}

static void check_binding(struct round *round) {
    size_t dim = round->dim;
    const uint64_t *a = bits(round), *b = bits(round);
    struct outputs packed = outputs(round, bit_words(dim), 8), bytes = outputs(round, dim, 1);
    SAME_OUTPUT(round, xor_bits, packed, a, b, dim);
    SAME_OUTPUT(round, and_bits, packed, a, b, dim);
    SAME_OUTPUT(round, or_bits, packed, a, b, dim);
    SAME_OUTPUT(round, mult_bits, packed, a, b, dim);
    round->tier->mult_bits(packed.actual, packed.actual, b, dim);
    agree(round, "mult_bits in place", packed.actual, a, packed.bytes);

    const int8_t *x = integers(round, dim, 1), *y = integers(round, dim, 1);
    int8_t zero = (int8_t)(0 - below(round, 2));
    SAME_OUTPUT(round, xor_i8, bytes, x, y, dim, zero);
    SAME_OUTPUT(round, and_i8, bytes, x, y, dim, zero);
    SAME_OUTPUT(round, or_i8, bytes, x, y, dim, zero);
    SAME_OUTPUT(round, mult_i8, bytes, x, y, dim);

    const size_t shifts[] = {0, 1, 64, dim - 1, dim, dim - 64, below(round, dim + 1), SIZE_MAX};
    for (size_t i = dim > 20000 ? 6 : 0; i < COUNT_OF(shifts); i++) {
        SAME_OUTPUT(round, rotate_bits, packed, a, dim, shifts[i]);
        SAME_OUTPUT(round, rotate_i8, bytes, x, dim, shifts[i]);
    }
}

static void check_conversions(struct round *round) {
    size_t dim = round->dim;
    const int8_t *x = integers(round, dim, 1);
    const int16_t *words = integers(round, dim, 2), *anchors = integers(round, dim, 2);
    const int32_t *longs = integers(round, dim, 4);
    struct outputs packed = outputs(round, bit_words(dim), 8), bytes = outputs(round, dim, 1);
    struct outputs sums = outputs(round, dim, 2);
    int16_t any = (int16_t)below(round, 1 << 16);
    int8_t near_zero = (int8_t)(below(round, 3) - 1);
    const uint64_t *vector = bits(round);
    SAME_OUTPUT(round, threshold_i8, packed, x, dim, near_zero);
    SAME_OUTPUT(round, threshold_i8, packed, x, dim, (int8_t)any);
    SAME_OUTPUT(round, threshold_i32, packed, longs, dim, near_zero);
    SAME_OUTPUT(round, unpack_bits, bytes, vector, dim, near_zero);
    SAME_OUTPUT(round, update_i16, sums, x, dim, any, (int16_t)(any / 3));
    SAME_OUTPUT(round, clamp_i8, bytes, words, dim, -127, 127);
    SAME_OUTPUT(round, clamp_i8, bytes, words, dim, 0, 1);
    SAME_OUTPUT(round, clamp_i16, sums, words, anchors, dim);
    SAME_RESULT(round, struct moments, clamp_i16, sums.actual, words, anchors, dim);
    SAME_RESULT(round, struct moments, moments_i8, x, dim);
    if (dim == 0)
        return;
    SAME_RESULT(round, struct range, range_i32, longs, dim);
    struct narrowing how = {1, 0, {-(1 << 29), 1 << 29}, (unsigned)below(round, 4)};
    SAME_OUTPUT(round, narrow_i32, bytes, longs, dim, how);
}

/* Lists of rows, drawn from a few arrays of each kind. */
struct rows {
    const uint64_t *bits[MOST_ROWS];
    const int8_t *bytes[MOST_ROWS];
    const int16_t *words[MOST_ROWS];
};

static void draw_rows(struct round *round, struct rows *rows) {
    size_t distinct = round->dim > 20000 ? 2 : 9;
    for (size_t i = 0; i < MOST_ROWS; i++) {
        size_t earlier = below(round, distinct);
        rows->bits[i] = i < distinct ? bits(round) : rows->bits[earlier];
        rows->bytes[i] = i < distinct ? integers(round, round->dim, 1) : rows->bytes[earlier];
        rows->words[i] = i < distinct ? integers(round, round->dim, 2) : rows->words[earlier];
    }
}

static void check_rows(struct round *round) {
    static struct rows rows;
    size_t dim = round->dim;
    bool large = dim > 2000;
    draw_rows(round, &rows);
    if (round->fill == ALL_ONES) /* the greatest distance */
        rows.bits[1] = guarded(round, bit_words(dim) * 8);
    size_t count = below(round, large ? 4 : below(round, 6) ? 40 : MOST_ROWS);
    struct outputs packed = outputs(round, bit_words(dim), 8), sums = outputs(round, dim, 4);
    SAME_OUTPUT(round, majority, packed, rows.bits, count, dim);
    SAME_OUTPUT(round, bundle_i8, sums, rows.bytes, count, dim);
    SAME_RESULT(round, uint64_t, hamming, rows.bits[0], rows.bits[1], dim);
    SAME_RESULT(round, int64_t, dot_i8, rows.bytes[0], rows.bytes[1], dim);

    size_t a = 1 + below(round, dim > 20000 ? 2 : large ? 7 : 19);
    size_t b = 1 + below(round, dim > 20000 ? 2 : large ? 9 : 31);
    struct outputs table = outputs(round, a * b, 8);
    SAME_OUTPUT(round, hamming_many, table, rows.bits, a, rows.bits + 1, b, dim);
    SAME_OUTPUT(round, dot_i8_many, table, rows.bytes, a, rows.bytes + 1, b, dim);
    SAME_OUTPUT(round, dot_i16_many, table, rows.bytes, a, rows.words, b, dim);
}

static void check_encoder(struct round *round, size_t grams) {
    enum { ROWS = 12, COLUMNS = 2, RUNS = 2, STRIDE = ROWS * COLUMN_BYTES };
    uint8_t *columns = integers(round, (size_t)COLUMNS * STRIDE, 1);
    for (size_t column = 0; column < COLUMNS; column++)
        memset(columns + column * STRIDE, 0, COLUMN_BYTES);
    struct gram_table table = {columns, STRIDE, COLUMNS, 1 + (unsigned)below(round, 6),
                               (enum bit_op)below(round, 3)};
    struct gram_run runs[2][RUNS];
    struct outputs out = outputs(round, (size_t)RUNS * COLUMNS * COLUMN_BITS, 1);
    for (size_t r = 0; r < RUNS; r++, grams = 1 + below(round, 20)) {
        uint32_t *offsets = guarded(round, round_up(grams, GRAM_RUN_STEP) * table.terms * 4);
        for (size_t i = 0; i < grams * table.terms; i++)
            offsets[i] = (uint32_t)(1 + below(round, ROWS - 1)) * COLUMN_BYTES;
        bool one_bit = below(round, 4) == 0;
        runs[0][r] = runs[1][r] = (struct gram_run){
            offsets, NULL, (uint8_t)grams, below(round, 2), one_bit ? 0 : -127, one_bit ? 1 : 127};
        runs[0][r].out = (int8_t *)out.actual + r * COLUMNS * COLUMN_BITS;
        runs[1][r].out = (int8_t *)out.expected + r * COLUMNS * COLUMN_BITS;
    }
    round->tier->encode_grams(&table, runs[0], RUNS);
    scalar_kernels.encode_grams(&table, runs[1], RUNS);
    agree(round, "encode_grams", out.actual, out.expected, out.bytes);
}

static void check_dim(struct round *round, size_t dim, enum fill fill) {
    void (*const checks[])(struct round *) = {check_rows, check_conversions, check_binding};
    round->dim = dim;
    round->fill = fill;
    /* Only sums can go wrong with length alone. */
    for (size_t i = 0; i < (dim > 100000 ? 2 : COUNT_OF(checks)); i++) {
        checks[i](round);
        release(round);
    }
}

void check_tier(void **state) {
    struct round round = {.tier = *state, .random = random_stream(1, 0)};
    for (size_t dim = 0; dim < 1200; dim += dim < 132 ? 1 : 37)
        check_dim(&round, dim, dim % 3 ? RANDOM : (enum fill)below(&round, 5));
    const size_t dims[] = {256, 511, 512, 513, 1024, 2049, 4096, 8128, 8192, 10000};
    for (size_t i = 0; i < COUNT_OF(dims); i++)
        check_dim(&round, dims[i], RANDOM);
    /* Long enough, with the worst values, to overflow every narrow counter that a tier uses. */
    check_dim(&round, 19999, HIGHEST);
    check_dim(&round, 1200001, LOWEST);
    check_dim(&round, 1200001, HIGHEST);
    check_dim(&round, 1200001, ALL_ONES);
    for (size_t grams = 1; grams <= GRAM_RUN_MAX; grams += grams < 40 || grams > 240 ? 1 : 7) {
        round.fill = grams % 2 && grams != GRAM_RUN_MAX ? RANDOM : ALL_ONES;
        check_encoder(&round, grams);
        release(&round);
    }
}
