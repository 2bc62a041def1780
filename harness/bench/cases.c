/* The cases of the HDC kernels. docs/benchmarks.md explains the least work that each states. */
#include "bench/case.h"

#include "base/memory.h"

#include <string.h>

enum {
    CLASSES = 21,         /* as in the paper's language task */
    SENTENCE_GRAMS = 108, /* of a sentence of that task */
    MAJORITY_ROWS = 111,
    SHIFT = 77, /* not a whole number of bytes */
};

static struct operand bits(size_t dim, enum access access, size_t rows) {
    return (struct operand){bit_words(dim) * sizeof(uint64_t), access, CONTENT_BITS, rows};
}

static struct operand bytes(size_t size, enum access access, size_t rows) {
    return (struct operand){size, access, CONTENT_BYTES, rows};
}

/* Very long vectors come in smaller batches, so that a call stays short. */
static size_t batch(size_t usual, size_t dim) {
    return dim > 100000 ? usual / 16 : usual;
}

static struct shape bind_bits(size_t dim) {
    return (struct shape){
        {bits(dim, ACCESS_WRITE, 0), bits(dim, ACCESS_READ, 0), bits(dim, ACCESS_READ, 0)},
        .operations[OP_LOGIC] = (double)dim / 8};
}
DEFINE_CASE(xor_bits, bind_bits, v[0], v[1], v[2], dim);
DEFINE_CASE(and_bits, bind_bits, v[0], v[1], v[2], dim);
DEFINE_CASE(or_bits, bind_bits, v[0], v[1], v[2], dim);
DEFINE_CASE(mult_bits, bind_bits, v[0], v[1], v[2], dim);

static struct shape bind_bytes(size_t dim) {
    return (struct shape){
        {bytes(dim, ACCESS_WRITE, 0), bytes(dim, ACCESS_READ, 0), bytes(dim, ACCESS_READ, 0)},
        .operations[OP_LOGIC] = 3 * (double)dim};
}
DEFINE_CASE(xor_i8, bind_bytes, v[0], v[1], v[2], dim, -1);
DEFINE_CASE(and_i8, bind_bytes, v[0], v[1], v[2], dim, -1);
DEFINE_CASE(or_i8, bind_bytes, v[0], v[1], v[2], dim, -1);

static struct shape multiply_bytes(size_t dim) {
    struct shape shape = bind_bytes(dim);
    shape.operations[OP_LOGIC] = (double)dim;
    return shape;
}
DEFINE_CASE(mult_i8, multiply_bytes, v[0], v[1], v[2], dim);

static struct shape move_bits(size_t dim) {
    return (struct shape){.operands = {bits(dim, ACCESS_WRITE, 0), bits(dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(rotate_bits, move_bits, v[0], v[1], dim, SHIFT);

static struct shape move_bytes(size_t dim) {
    return (struct shape){.operands = {bytes(dim, ACCESS_WRITE, 0), bytes(dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(rotate_i8, move_bytes, v[0], v[1], dim, SHIFT);

/* Counting n bits into 7 takes at least n - 7 full adders. */
static struct shape vote(size_t dim) {
    return (struct shape){{bits(dim, ACCESS_WRITE, 0), bits(dim, ACCESS_READ, MAJORITY_ROWS)},
                          MAJORITY_ROWS,
                          .operations[OP_ADDER] = (MAJORITY_ROWS - 7) * (double)dim / 8};
}
DEFINE_CASE(majority, vote, v[0], v[1], MAJORITY_ROWS, dim);

static struct shape bundle(size_t dim) {
    size_t rows = batch(32, dim);
    return (struct shape){{bytes(4 * dim, ACCESS_UPDATE, 0), bytes(dim, ACCESS_READ, rows)},
                          (double)rows,
                          .operations[OP_LOGIC] = (double)(rows * dim)};
}
DEFINE_CASE(bundle_i8, bundle, v[0], v[1], batch(32, dim), dim);

static struct shape pack_bytes(size_t dim) {
    return (struct shape){.operands = {bits(dim, ACCESS_WRITE, 0), bytes(dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(threshold_i8, pack_bytes, v[0], v[1], dim, 0);

static struct shape pack_sums(size_t dim) {
    return (struct shape){.operands = {bits(dim, ACCESS_WRITE, 0), bytes(4 * dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(threshold_i32, pack_sums, v[0], v[1], dim, 0);

static struct shape unpack(size_t dim) {
    return (struct shape){.operands = {bytes(dim, ACCESS_WRITE, 0), bits(dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(unpack_bits, unpack, v[0], v[1], dim, -1);

/* A 4-gram as two rows of a table of token pairs. */
enum { GRAM_TERMS = 2, TABLE_ROWS = 256, SENTENCES = 16 };

static size_t gram_columns(size_t dim) {
    return (dim + COLUMN_BITS - 1) / COLUMN_BITS;
}

static struct shape grams(size_t dim) {
    size_t sentences = batch(SENTENCES, dim), columns = gram_columns(dim);
    double row_bytes = (double)(sentences * columns * COLUMN_BYTES);
    return (struct shape){
        {bytes(columns * COLUMN_BITS, ACCESS_WRITE, sentences),
         bytes(columns * TABLE_ROWS * COLUMN_BYTES, ACCESS_READ, 0),
         bytes(sentences * SENTENCE_GRAMS * GRAM_TERMS * sizeof(uint32_t), ACCESS_READ, 0)},
        (double)sentences,
        {[OP_LOGIC] = SENTENCE_GRAMS * row_bytes / 2,
         [OP_ADDER] = (SENTENCE_GRAMS - 7) * row_bytes}};
}

static void prepare_grams(const struct operand_set *set, size_t dim) {
    uint32_t *offsets = set->operand[2];
    for (size_t i = 0; i < batch(SENTENCES, dim) * SENTENCE_GRAMS * GRAM_TERMS; i++)
        offsets[i] = offsets[i] % TABLE_ROWS * COLUMN_BYTES;
}

static int encode_sentences(const struct kernels *kernels, void *const *v, size_t dim) {
    const struct gram_table table = {v[1], TABLE_ROWS * COLUMN_BYTES, gram_columns(dim), GRAM_TERMS,
                                     BITS_XOR};
    int8_t *const *outputs = v[0];
    const uint32_t *offsets = v[2];
    struct gram_run runs[SENTENCES];
    size_t count = batch(SENTENCES, dim);
    for (size_t r = 0; r < count; r++)
        runs[r] = (struct gram_run){
            offsets + r * SENTENCE_GRAMS * GRAM_TERMS, outputs[r], SENTENCE_GRAMS, true, -127, 127};
    kernels->encode_grams(&table, runs, count);
    return 0;
}
DEFINE_RUN(encode_grams, encode_sentences(kernels, v, dim))
const struct kernel_case encode_grams_case = {grams, run_encode_grams, prepare_grams};

/* With three-input logic, every second XOR folds into the adder that counts it. */
static struct shape bit_pair(size_t dim) {
    return (struct shape){
        {bits(dim, ACCESS_READ, 0), bits(dim, ACCESS_READ, 0)},
        .operations = {[OP_LOGIC] = (double)dim / 16, [OP_POPCOUNT] = (double)dim / 8}};
}
DEFINE_RUN(hamming, kernels->hamming(v[0], v[1], dim))
const struct kernel_case hamming_case = {bit_pair, run_hamming, NULL};

static struct shape byte_pair(size_t dim) {
    return (struct shape){{bytes(dim, ACCESS_READ, 0), bytes(dim, ACCESS_READ, 0)},
                          .operations[OP_DOT_I8] = (double)dim};
}
DEFINE_RUN(dot_i8, kernels->dot_i8(v[0], v[1], dim))
const struct kernel_case dot_i8_case = {byte_pair, run_dot_i8, NULL};

static size_t queries(size_t dim) {
    return batch(24, dim);
}

/* Each of `a` against each of `b`, with the arithmetic of one pair. */
static struct shape all_pairs(struct operand a, struct operand b, struct shape pair) {
    struct shape shape = {{bytes(a.rows * b.rows * sizeof(int64_t), ACCESS_WRITE, 0), a, b},
                          .items = (double)(a.rows * b.rows)};
    for (int op = 0; op < OPERATIONS; op++)
        shape.operations[op] = shape.items * pair.operations[op];
    return shape;
}

static struct shape bit_pairs(size_t dim) {
    return all_pairs(bits(dim, ACCESS_READ, queries(dim)), bits(dim, ACCESS_READ, CLASSES),
                     bit_pair(dim));
}
DEFINE_CASE(hamming_many, bit_pairs, v[0], v[1], queries(dim), v[2], CLASSES, dim);

static struct shape byte_pairs(size_t dim) {
    return all_pairs(bytes(dim, ACCESS_READ, queries(dim)), bytes(dim, ACCESS_READ, CLASSES),
                     byte_pair(dim));
}
DEFINE_CASE(dot_i8_many, byte_pairs, v[0], v[1], queries(dim), v[2], CLASSES, dim);

static struct shape word_pairs(size_t dim) {
    return all_pairs(bytes(dim, ACCESS_READ, queries(dim)), bytes(2 * dim, ACCESS_READ, CLASSES),
                     (struct shape){.operations[OP_DOT_I16] = 2 * (double)dim});
}
DEFINE_CASE(dot_i16_many, word_pairs, v[0], v[1], queries(dim), v[2], CLASSES, dim);

static uint64_t fold(struct moments moments) {
    return (uint64_t)moments.sum * 0x9E3779B97F4A7C15 + (uint64_t)moments.square;
}

static struct shape byte_vector(size_t dim) {
    return (struct shape){{bytes(dim, ACCESS_READ, 0)}, .operations[OP_DOT_I8] = (double)dim};
}
DEFINE_RUN(moments_i8, fold(kernels->moments_i8(v[0], dim)))
const struct kernel_case moments_i8_case = {byte_vector, run_moments_i8, NULL};

static struct shape update(size_t dim) {
    return (struct shape){{bytes(2 * dim, ACCESS_UPDATE, 0), bytes(dim, ACCESS_READ, 0)},
                          .operations[OP_LOGIC] = 2 * (double)dim};
}
DEFINE_CASE(update_i16, update, v[0], v[1], dim, -2, 1);

static struct shape narrow(size_t dim) {
    return (struct shape){
        .operands = {bytes(dim, ACCESS_WRITE, 0), bytes(2 * dim, ACCESS_READ, 0)}};
}
DEFINE_CASE(clamp_i8, narrow, v[0], v[1], dim, -127, 127);

static struct shape add_words(size_t dim) {
    struct shape shape = multiply_bytes(2 * dim);
    shape.operations[OP_DOT_I16] = 2 * (double)dim;
    return shape;
}
DEFINE_RUN(clamp_i16, fold(kernels->clamp_i16(v[0], v[1], v[2], dim)))
const struct kernel_case clamp_i16_case = {add_words, run_clamp_i16, NULL};

static uint64_t span(struct range range) {
    return (uint64_t)(uint32_t)range.low << 32 | (uint32_t)range.high;
}

static struct shape sum_vector(size_t dim) {
    return (struct shape){{bytes(4 * dim, ACCESS_READ, 0)},
                          .operations[OP_LOGIC] = 6 * (double)dim};
}
DEFINE_RUN(range_i32, span(kernels->range_i32(v[0], dim)))
const struct kernel_case range_i32_case = {sum_vector, run_range_i32, NULL};

static struct shape narrow_sums(size_t dim) {
    return (struct shape){
        .operands = {bytes(dim, ACCESS_WRITE, 0), bytes(4 * dim, ACCESS_READ, 0)}};
}

static void prepare_counts(const struct operand_set *set, size_t dim) {
    int32_t *counts = set->operand[1];
    for (size_t d = 0; d < dim; d++)
        counts[d] &= 1023;
}
DEFINE_RUN(narrow_i32,
           (kernels->narrow_i32(v[0], v[1], dim, (struct narrowing){2, -1023, {-127, 127}, 0}), 0))
const struct kernel_case narrow_i32_case = {narrow_sums, run_narrow_i32, prepare_counts};
