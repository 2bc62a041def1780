/* An encoded vector x, held as bytes whatever its data type. */
#ifndef HDLAB_HDC_ENCODED_H
#define HDLAB_HDC_ENCODED_H

#include "base/memory.h"
#include "hdc/arch.h"
#include "kernels/kernels.h"

/* Products of vectors can pass 64 bits. */
__extension__ typedef __int128 wide;

static inline double wide_to_double(wide value) {
    return value == (int64_t)value ? (double)(int64_t)value : (double)value;
}

enum { MAX_PLANES = 4 };

/* x[d] = offset + scale * (plane 0 + 256 * plane 1 + ...)[d]. One plane serves any sample of up to
 * 252 grams, and any longer one whose counts lie within 255 of each other.
 *
 * Under Hamming similarity `row` holds the one plane as packed bits, and the moments are unset. */
struct encoded {
    int8_t *row;   /* plane 0, of row_size() bytes; the owner provides it */
    int8_t *upper; /* further planes, which the encoder allocates and the owner releases */
    wide square;   /* x . x */
    int64_t sum;
    int64_t twice_midpoint;
    int64_t offset;
    int32_t width; /* no two elements differ by more than this */
    uint8_t planes, scale;
};

/* A plane has room for whole columns. */
static inline size_t plane_size(size_t dim) {
    return round_up(dim, COLUMN_BITS);
}

/* Planes are zero from dim to here, so that products need no partial vector. */
static inline size_t padded_dim(size_t dim) {
    return round_up(dim, 64);
}

static inline size_t row_size(const struct arch *arch) {
    return arch_uses_hamming(arch) ? plane_size(arch->dim) / 8 : plane_size(arch->dim);
}

static inline int8_t *encoded_plane(const struct encoded *x, size_t plane, size_t dim) {
    return plane == 0 ? x->row : x->upper + (plane - 1) * plane_size(dim);
}

static inline int64_t plane_weight(const struct encoded *x, size_t plane) {
    return (int64_t)x->scale << 8 * plane;
}

#endif
