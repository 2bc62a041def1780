#include "hdc/drift.h"

#include "hdc/similarity.h"

#include <math.h>
#include <string.h>

/* A snapshot costs about as much as a hundred ranks, so this keeps them to a tenth of the work. */
enum { RECORDS_PER_SNAPSHOT = 1000 };

size_t drift_size(const struct arch *arch, size_t class_count) {
    size_t floats = (LIVE_SNAPSHOTS + 1) * padded_dim(arch->dim) + MAX_STAMPS;
    return class_count *
           (floats * sizeof(float) + sizeof(struct snapshot_history) + sizeof(struct class_drift));
}

/* Rounding. The digits are integers below 2^24, exact as floats. Which constant is subtracted does
 * not matter to the bounds, since they multiply a direction only by vectors of mean zero; the float
 * nearest the mean leaves a vector no longer than R. The subtraction, the scale and the product
 * each round by 2^-24, so the result is within 2^-22 of an exact direction. */
static bool write_direction(struct drift *drift, size_t c, float *out) {
    const struct class_vector *vector = &drift->memory->classes[c];
    size_t dim = drift->memory->arch.dim;
    if (vector->byte_count > 1)
        return false;
    double mean = wide_to_double(vector->total - (wide)vector->offset * dim) / (double)dim;
    drift->memory->kernels->direction_f32(
        out, vector->words, vector->byte_count ? vector->bytes[0] : NULL, dim,
        (float)vector->byte_weight, (float)mean, (float)quotient(1, vector->norm));
    memset(out + dim, 0, (padded_dim(dim) - dim) * sizeof *out);
    drift->classes[c].total = quotient(wide_to_double(vector->total), vector->norm);
    return true;
}

/* Rounding. Each lane adds at most 2^14 squares in floats, so the root is short by less than 2^-10
 * of itself. The rest of the factor covers the float additions along a chain of MAX_STAMPS heirs,
 * and the constant covers both directions' errors. */
static float distance(const struct drift *drift, const float *a, const float *b) {
    double square = drift->memory->kernels->distance_f32(a, b, padded_dim(drift->memory->arch.dim));
    return (float)(sqrt(square) * (1 + 0x1p-9) + 0x1p-20);
}

static float *far_of(const struct drift *drift, size_t c, size_t stamp) {
    return &drift->far[stamp * drift->memory->class_count + c];
}

/* Drops the snapshot whose detour through the next one adds the least, for its distance. */
static void drop_snapshot(struct drift *drift, size_t c) {
    struct snapshot_history *history = &drift->histories[c];
    size_t dropped = 0;
    double least = INFINITY;
    for (size_t i = 0; i + 1 < history->live_count; i++) {
        uint16_t stamp = history->live[i];
        double detour = (history->links[stamp].distance + *far_of(drift, c, history->live[i + 1])) /
                        *far_of(drift, c, stamp);
        if (detour < least) {
            least = detour;
            dropped = i;
        }
    }
    float *freed = history->vectors[dropped];
    for (size_t i = dropped; i < LIVE_SNAPSHOTS; i++) {
        history->live[i] = history->live[i + 1];
        history->vectors[i] = history->vectors[i + 1];
    }
    history->vectors[--history->live_count] = freed;
    if (dropped > 0) {
        uint16_t before = history->live[dropped - 1];
        history->links[before].heir = history->live[dropped];
        history->links[before].distance =
            distance(drift, history->vectors[dropped - 1], history->vectors[dropped]);
    }
}

/* Makes the scratch vector, which holds the present direction, the newest snapshot. */
static void take_snapshot(struct drift *drift, size_t c) {
    struct class_drift *state = &drift->classes[c];
    struct snapshot_history *history = &drift->histories[c];
    history->links[state->stamp].distance = (float)state->near;
    history->links[state->stamp].heir = state->stamp + 1;
    *state = (struct class_drift){.total = state->total, .stamp = state->stamp + 1};
    size_t live = history->live_count++;
    const float *newest = history->vectors[live];
    history->live[live] = state->stamp;

    *far_of(drift, c, state->stamp) = 0;
    for (size_t stamp = state->stamp - 1; stamp > 0; stamp--) {
        *far_of(drift, c, stamp) =
            live > 0 && history->live[live - 1] == stamp
                ? distance(drift, history->vectors[--live], newest)
                : history->links[stamp].distance + *far_of(drift, c, history->links[stamp].heir);
    }
    if (history->live_count > LIVE_SNAPSHOTS)
        drop_snapshot(drift, c);
}

bool drift_restart(struct drift *drift, const struct associative_memory *memory,
                   struct error *error) {
    size_t classes = memory->class_count, dim = padded_dim(memory->arch.dim);
    float *vectors = buffer_reserve(&drift->buffer, drift_size(&memory->arch, classes), 1, error);
    drift->valid = vectors != NULL;
    if (!vectors)
        return false;
    drift->memory = memory;
    drift->far = vectors + classes * (LIVE_SNAPSHOTS + 1) * dim;
    drift->histories = (struct snapshot_history *)(drift->far + classes * MAX_STAMPS);
    drift->classes = (struct class_drift *)(drift->histories + classes);
    for (size_t c = 0; c < classes && drift->valid; c++) {
        struct snapshot_history *history = &drift->histories[c];
        history->live_count = 0;
        for (size_t i = 0; i <= LIVE_SNAPSHOTS; i++)
            history->vectors[i] = vectors + (i * classes + c) * dim;
        drift->classes[c] = (struct class_drift){0};
        *far_of(drift, c, 0) = INFINITY;
        drift->valid = write_direction(drift, c, history->vectors[0]);
        take_snapshot(drift, c);
    }
    return true;
}

void drift_free(struct drift *drift) {
    buffer_free(&drift->buffer);
    *drift = (struct drift){0};
}

void drift_follow(struct drift *drift, size_t c) {
    if (!drift->valid)
        return;
    struct class_drift *state = &drift->classes[c];
    struct snapshot_history *history = &drift->histories[c];
    float *present = history->vectors[history->live_count];
    drift->valid = state->stamp + 1 < MAX_STAMPS && write_direction(drift, c, present);
    if (!drift->valid)
        return;
    state->near = distance(drift, present, history->vectors[history->live_count - 1]);
    if (state->records >= RECORDS_PER_SNAPSHOT)
        take_snapshot(drift, c);
}
