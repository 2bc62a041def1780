#include "bench/operands.h"

#include "base/random.h"

#include <string.h>

enum { LINE = 64, LEAST_LISTED = 32 };

static size_t row_count(const struct operand *operand) {
    return operand->bytes ? max_size(operand->rows, 1) : 0;
}

size_t shape_footprint(const struct shape *shape) {
    size_t bytes = 0;
    for (const struct operand *o = shape->operands; o < shape->operands + MAX_OPERANDS; o++)
        bytes += row_count(o) * round_up(o->bytes, LINE);
    return bytes;
}

double shape_bytes(const struct shape *shape, enum access access) {
    size_t bytes = 0;
    for (const struct operand *o = shape->operands; o < shape->operands + MAX_OPERANDS; o++)
        bytes += o->access == access || o->access == ACCESS_UPDATE ? row_count(o) * o->bytes : 0;
    return (double)bytes;
}

static void fill_row(uint8_t *row, const struct operand *operand, size_t dim,
                     struct random *random) {
    size_t size = round_up(operand->bytes, LINE);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = operand->content == CONTENT_ZEROS ? 0 : random_next(random);
        if (operand->content == CONTENT_BITS && 8 * at + 64 > dim)
            word &= 8 * at < dim ? (UINT64_C(1) << dim % 64) - 1 : 0;
        if (operand->content == CONTENT_DOUBLES) {
            double real = random_unit(random);
            memcpy(&word, &real, sizeof word);
        }
        memcpy(row + at, &word, sizeof word);
    }
}

static void fill_set(uint8_t *memory, const struct shape *shape, size_t dim) {
    struct random random = random_stream(1, dim);
    for (const struct operand *o = shape->operands; o < shape->operands + MAX_OPERANDS; o++) {
        for (size_t r = 0; r < row_count(o); r++, memory += round_up(o->bytes, LINE))
            fill_row(memory, o, dim, &random);
    }
}

/* Returns the first entry of `rows` that is still free. */
static void **point_at(struct operand_set *set, uint8_t *memory, const struct shape *shape,
                       void **rows) {
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        const struct operand *operand = &shape->operands[i];
        set->operand[i] = operand->rows ? (void *)rows : memory;
        for (size_t r = 0; r < operand->rows; r++)
            *rows++ = memory + r * round_up(operand->bytes, LINE);
        memory += row_count(operand) * round_up(operand->bytes, LINE);
    }
    return rows;
}

bool operands_fill(struct operands *operands, const struct kernel_case *test, size_t dim,
                   size_t copies, struct error *error) {
    struct shape shape = test->shape(dim);
    size_t footprint = shape_footprint(&shape), rows_each = 0;
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        rows_each += shape.operands[i].rows;
    operands->count = round_up(LEAST_LISTED, copies);
    operands->next = 0;
    operands->bytes = copies * footprint;
    operands->sets =
        buffer_reserve(&operands->set_list, operands->count, sizeof *operands->sets, error);
    uint8_t *memory = buffer_reserve(&operands->memory, copies, footprint, error);
    void **rows = buffer_reserve(&operands->row_list, copies * rows_each, sizeof *rows, error);
    if (!operands->sets || !memory || !rows)
        return false;
    for (size_t s = 0; s < operands->count; s++) {
        if (s < copies)
            rows = point_at(&operands->sets[s], memory + s * footprint, &shape, rows);
        else
            operands->sets[s] = operands->sets[s - copies];
    }
    fill_set(memory, &shape, dim);
    if (test->prepare)
        test->prepare(operands->sets, dim);
    for (size_t s = 1; s < copies; s++)
        memcpy(memory + s * footprint, memory, footprint);
    /* Otherwise the timed loop would pay for writing these copies back to memory. */
    for (size_t at = 0; at < operands->bytes; at += LINE)
        (void)((volatile uint8_t *)memory)[at];
    return true;
}

void operands_free(struct operands *operands) {
    buffer_free(&operands->memory);
    buffer_free(&operands->set_list);
    buffer_free(&operands->row_list);
}

/* The kernels are reached through pointers into other files, so no call can be left out. */
void operands_run(struct operands *operands, const struct kernel_case *test,
                  const struct kernels *kernels, size_t dim, size_t calls) {
    size_t next = operands->next;
    while (calls > 0) {
        size_t now = min_size(calls, operands->count - next);
        test->run(kernels, operands->sets + next, now, dim);
        next = next + now == operands->count ? 0 : next + now;
        calls -= now;
    }
    operands->next = next;
}

bool operands_verify(struct operands scratch[2], const struct kernel_case *test,
                     const struct kernels *kernels, size_t dim, bool *agrees, struct error *error) {
    if (!operands_fill(&scratch[0], test, dim, 1, error) ||
        !operands_fill(&scratch[1], test, dim, 1, error))
        return false;
    uint64_t expected = test->run(&scalar_kernels, scratch[0].sets, 1, dim);
    *agrees = test->run(kernels, scratch[1].sets, 1, dim) == expected &&
              memcmp(scratch[0].memory.data, scratch[1].memory.data, scratch[0].bytes) == 0;
    return true;
}
