/* The slowdown that `make bench-gate` plants: right answers, after an eighth more work. */
#include "hdlab.h"

uint64_t slow_hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    hdlab_hamming(a, b, (dim / 512 + 1) * 64);
    return hdlab_hamming(a, b, dim);
}
