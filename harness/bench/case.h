/* How one kernel is timed. Each kernel NAME of KERNEL_LIST has a `const struct kernel_case
 * NAME_case`; without it, the benchmarks do not link.
 *
 * A case states the size of its operands. The suite allocates and fills as many sets of them as
 * make up a working set, and has the case call the kernel on one set after another. Before that,
 * it runs the variant and the reference on equal operands, and compares every byte of them and the
 * value returned. */
#ifndef HDLAB_BENCH_CASE_H
#define HDLAB_BENCH_CASE_H

#include "kernels/kernels.h"

enum { MAX_OPERANDS = 5, MAX_ROWS = 512 };

/* What an operand starts as: seeded random bytes; packed vectors of `dim` bits; doubles
 * in [0, 1); or zeros. */
enum content { CONTENT_BYTES, CONTENT_BITS, CONTENT_DOUBLES, CONTENT_ZEROS };

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE };

struct operand {
    size_t bytes; /* of a row; 0 ends the list. Each row starts on a cache line. */
    enum access access;
    enum content content;
    size_t rows; /* 0 for a plain array; else the case gets an array of pointers to the rows */
};

/* The steps whose peak rates the suite measures, each done the tier's cheapest way: one logic
 * instruction, a full adder, counting bits into a total, and multiplying into a total. */
enum operation { OP_LOGIC, OP_ADDER, OP_POPCOUNT, OP_DOT_I8, OP_DOT_I16, OPERATIONS };

/* One call of the kernel. Its least memory traffic follows from the operands. */
struct shape {
    struct operand operands[MAX_OPERANDS];
    double items; /* the vectors, pairs or samples that a call handles; 0 means 1 */
    /* The least arithmetic of a call, as bytes through each kind of step: a step on 512 bits
     * does 64. Leave out what cannot bind. */
    double operations[OPERATIONS];
};

/* Sets of operands, one after another: operand i of set s is sets[s].operand[i]. */
struct operand_set {
    void *operand[MAX_OPERANDS];
};

struct kernel_case {
    struct shape (*shape)(size_t dim);
    /* Calls the kernel once on each set, and returns the sum of what it returns, or 0. */
    uint64_t (*run)(const struct kernels *kernels, const struct operand_set *sets, size_t count,
                    size_t dim);
    /* NULL, or makes a filled set valid: indices in range, say. It must store no pointers. */
    void (*prepare)(const struct operand_set *set, size_t dim);
};

/* Defines run_NAME() from an expression of `kernels`, `dim` and the set's operands `v[i]`. */
#define DEFINE_RUN(name, call)                                                                     \
    static uint64_t run_##name(const struct kernels *kernels, const struct operand_set *sets,      \
                               size_t count, size_t dim) {                                         \
        uint64_t total = 0;                                                                        \
        for (size_t s = 0; s < count; s++) {                                                       \
            void *const *v = sets[s].operand;                                                      \
            total += (uint64_t)(call);                                                             \
        }                                                                                          \
        return total;                                                                              \
    }

/* The whole case of a kernel that returns nothing, from its shape function and its arguments:
 *     DEFINE_CASE(xor_bits, bind_bits_shape, v[0], v[1], v[2], dim); */
#define DEFINE_CASE(name, shape, ...)                                                              \
    DEFINE_RUN(name, (kernels->name(__VA_ARGS__), 0))                                              \
    const struct kernel_case name##_case = {shape, run_##name, NULL}

#define DECLARE_CASE(result, name, parameters) extern const struct kernel_case name##_case;
KERNEL_LIST(DECLARE_CASE)
#undef DECLARE_CASE

#endif
