#include "hdc/tally.h"

#include <string.h>

static int32_t *group_sums(const struct tally *tally, size_t group) {
    return (int32_t *)tally->sums.data + group * padded_dim(tally->dim);
}

bool tally_reset(struct tally *tally, size_t dim, const struct kernels *kernels,
                 struct error *error) {
    *tally = (struct tally){.kernels = kernels, .dim = dim, .sums = tally->sums};
    return buffer_reserve(&tally->sums, TALLY_GROUPS * padded_dim(dim), sizeof(int32_t), error);
}

void tally_free(struct tally *tally) {
    buffer_free(&tally->sums);
}

void tally_flush(struct tally *tally) {
    for (size_t g = 0; g < TALLY_GROUPS; g++) {
        struct tally_group *group = &tally->groups[g];
        if (group->waiting)
            tally->kernels->bundle_i8(group_sums(tally, g), group->planes, group->waiting,
                                      padded_dim(tally->dim));
        group->waiting = 0;
    }
}

void tally_add(struct tally *tally, const struct encoded *x) {
    tally->offset += x->offset;
    tally->twice_midpoint += x->twice_midpoint;
    for (size_t plane = 0; plane < x->planes; plane++) {
        size_t g = 2 * plane + x->scale - 1;
        struct tally_group *group = &tally->groups[g];
        if (!group->weight)
            memset(group_sums(tally, g), 0, padded_dim(tally->dim) * sizeof(int32_t));
        group->weight = plane_weight(x, plane);
        group->planes[group->waiting++] = encoded_plane(x, plane, tally->dim);
        if (group->waiting == TALLY_BATCH)
            tally_flush(tally);
    }
}

void tally_drain(struct tally *tally, int64_t times, int64_t *sums, int64_t *twice_midpoint) {
    int64_t constant = times * tally->offset;
    for (size_t g = 0; g < TALLY_GROUPS; g++) {
        int64_t weight = times * tally->groups[g].weight;
        const int32_t *part = group_sums(tally, g);
        if (!weight)
            continue;
        for (size_t d = 0, dim = tally->dim; d < dim; d++)
            sums[d] += weight * part[d] + constant;
        constant = tally->groups[g].weight = 0;
    }
    *twice_midpoint += times * tally->twice_midpoint;
    tally->offset = tally->twice_midpoint = 0;
}
