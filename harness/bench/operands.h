/* Memory for a kernel's operands, laid out and filled as its case asks. */
#ifndef HDLAB_BENCH_OPERANDS_H
#define HDLAB_BENCH_OPERANDS_H

#include "base/memory.h"
#include "bench/case.h"

/* Start from {0}, and reuse it. */
struct operands {
    struct buffer memory, set_list, row_list;
    struct operand_set *sets;
    size_t count; /* of `sets`; a few sets are listed several times, so that loops are long */
    size_t next;  /* the set that the next call gets */
    size_t bytes; /* of `memory` in use */
};

/* The memory that one set takes, and the bytes of it that a call must read, or write. */
size_t shape_footprint(const struct shape *shape);
double shape_bytes(const struct shape *shape, enum access access);

/* Makes `copies` equal sets, the same for equal arguments, and leaves them freshly read. */
bool operands_fill(struct operands *operands, const struct kernel_case *test, size_t dim,
                   size_t copies, struct error *error);
void operands_free(struct operands *operands);

/* Calls the kernel `calls` times, on the sets in turn. */
void operands_run(struct operands *operands, const struct kernel_case *test,
                  const struct kernels *kernels, size_t dim, size_t calls);

/* Finds whether the kernels give what the reference gives. */
bool operands_verify(struct operands scratch[2], const struct kernel_case *test,
                     const struct kernels *kernels, size_t dim, bool *agrees, struct error *error);

#endif
