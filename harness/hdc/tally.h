/* Adds up many encoded vectors, a batch of planes at a time. */
#ifndef HDLAB_HDC_TALLY_H
#define HDLAB_HDC_TALLY_H

#include "hdc/encoded.h"

/* Planes of one weight share 32-bit sums: there is a group for each scale and plane. */
enum { TALLY_GROUPS = 2 * MAX_PLANES, TALLY_BATCH = 64, TALLY_MAX_VECTORS = 1 << 23 };

struct tally {
    const struct kernels *kernels;
    size_t dim;
    struct buffer sums;
    int64_t offset, twice_midpoint;
    struct tally_group {
        int64_t weight; /* 0 while the group is unused */
        size_t waiting;
        const int8_t *planes[TALLY_BATCH];
    } groups[TALLY_GROUPS];
};

/* Starts from {0} or from an earlier use. */
bool tally_reset(struct tally *tally, size_t dim, const struct kernels *kernels,
                 struct error *error);
void tally_free(struct tally *tally);

/* Takes a vector of byte planes, which must stay as they are until the next tally_flush(). */
void tally_add(struct tally *tally, const struct encoded *x);
void tally_flush(struct tally *tally);

/* Adds `times` the total of at most TALLY_MAX_VECTORS flushed vectors, and starts again at zero. */
void tally_drain(struct tally *tally, int64_t times, int64_t *sums, int64_t *twice_midpoint);

#endif
