#include "hdc/average.h"

#include <stdlib.h>

bool average_reset(struct average *average, const struct associative_memory *source,
                   struct error *error) {
    free(average->totals);
    average->epochs = 0;
    average->totals =
        allocate(source->class_count * (source->arch.dim + 1), sizeof *average->totals, error);
    return average->totals && associative_memory_reset(&average->memory, &source->arch,
                                                       source->class_count, source->kernels, error);
}

void average_free(struct average *average) {
    free(average->totals);
    associative_memory_free(&average->memory);
}

void average_add(struct average *average, const struct associative_memory *source) {
    size_t dim = source->arch.dim;
    for (size_t c = 0; c < source->class_count; c++) {
        int64_t *totals = average->totals + c * (dim + 1), *sums = average->memory.classes[c].sums;
        associative_memory_sums(source, c, sums);
        for (size_t d = 0; d < dim; d++)
            totals[d] += sums[d];
        totals[dim] += source->classes[c].twice_midpoint;
    }
    average->epochs++;
    average->derived = false;
}

struct associative_memory *average_memory(struct average *average) {
    struct associative_memory *memory = &average->memory;
    size_t dim = memory->arch.dim;
    /* A one-bit type compares the totals themselves, which needs no rounding. */
    int64_t divisor = type_is_one_bit(memory->arch.resultant) ? 1 : average->epochs;
    for (size_t c = 0; !average->derived && c < memory->class_count; c++) {
        const int64_t *totals = average->totals + c * (dim + 1);
        for (size_t d = 0; d < dim; d++)
            memory->classes[c].sums[d] = totals[d] / divisor;
        memory->classes[c].twice_midpoint = totals[dim];
        associative_memory_derive(memory, c);
    }
    average->derived = true;
    return memory;
}
