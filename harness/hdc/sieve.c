#include "hdc/sieve.h"

bool sieve_make(struct sieve *sieve, const struct associative_memory *memory, struct error *error) {
    size_t classes = memory->class_count, dim = padded_dim(memory->arch.dim);
    bool pays = coarse_scoring_pays(memory);
    for (size_t c = 0; c < classes; c++)
        pays &= snapshot_is_possible(&memory->classes[c]);
    size_t each = dim + sizeof(struct snapshot) + sizeof(void *) + 2 * sizeof(double);
    if (pays && !buffer_reserve(&sieve->buffer, classes * each + 5 * dim, 1, error))
        return false;
    sieve->memory = memory;
    if (!pays)
        return true;

    /* Only the high bytes are kept, so the snapshots share one plane for the low ones. */
    int8_t *low = sieve->buffer.data, *high = low + dim;
    int32_t *scratch = (int32_t *)(high + classes * dim);
    struct snapshot *snapshots = (struct snapshot *)(scratch + dim);
    sieve->distances = (double *)(snapshots + classes);
    sieve->totals = sieve->distances + classes;
    sieve->snapshots = (const struct snapshot **)(sieve->totals + classes);
    for (size_t c = 0; c < classes; c++) {
        snapshots[c].q = (struct encoded){.row = low, .upper = high + c * dim};
        snapshot_take(&snapshots[c], memory, c, scratch);
        sieve->snapshots[c] = &snapshots[c];
        sieve->distances[c] =
            snapshots[c].blur + snapshot_distance_to_class(&snapshots[c], memory, c);
        sieve->totals[c] = direction_total(&memory->classes[c]);
    }
    return true;
}

void sieve_free(struct sieve *sieve) {
    buffer_free(&sieve->buffer);
    *sieve = (struct sieve){0};
}

/* Turns coarse products into upper bounds, and lists the classes that reach the best lower one. */
static size_t list_candidates(const struct sieve *sieve, const struct encoded *x, double *values,
                              uint32_t *candidates) {
    size_t dim = sieve->memory->arch.dim, classes = sieve->memory->class_count, count = 0;
    double mean = (double)x->sum / (double)dim, spread = encoded_spread(x, dim);
    double rounding = 0x1p-40 * encoded_norm(x), best = -INFINITY;
    for (size_t c = 0; c < classes; c++) {
        double rank = values[c] + mean * sieve->totals[c];
        double doubt = spread * sieve->distances[c] + rounding;
        best = rank - doubt > best ? rank - doubt : best;
        values[c] = rank + doubt;
    }
    for (uint32_t c = 0; c < classes; c++) {
        candidates[count] = c;
        count += values[c] >= best;
    }
    return count;
}

bool sieve_predict(const struct sieve *sieve, const struct encoded *const *samples, size_t count,
                   double *values, uint32_t *candidates, uint32_t *predicted) {
    if (!sieve->snapshots || !have_one_plane(samples, count))
        return false;
    size_t classes = sieve->memory->class_count;
    coarse_products(sieve->memory, sieve->snapshots, samples, count, NULL, classes, values);
    for (size_t i = 0; i < count; i++, values += classes) {
        size_t left = list_candidates(sieve, samples[i], values, candidates);
        if (left > 1)
            rank_classes(sieve->memory, samples + i, 1, candidates, left, values);
        predicted[i] = best_class(values, candidates, left, NO_CLASS);
    }
    return true;
}
