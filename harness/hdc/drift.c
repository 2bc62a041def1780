#include "hdc/drift.h"

#include <math.h>

/* A class takes a snapshot once ranks for a quarter of an epoch's visits rest on the last one. More
 * frequent ones would be dropped while still in use, and each dropped one loosens its bounds. It
 * costs about a hundred ranks, hence the floor. */
enum { SNAPSHOTS_AN_EPOCH = 4, LEAST_RECORDS = 1000 };

size_t drift_size(const struct arch *arch, size_t class_count) {
    size_t dim = padded_dim(arch->dim);
    return dim * sizeof(int32_t) +
           class_count * ((LIVE_SNAPSHOTS + 1) * dim * 2 + MAX_STAMPS * sizeof(struct distances) +
                          sizeof(struct snapshot_history) + sizeof(struct class_drift) +
                          sizeof(struct snapshot *));
}

/* The last term makes up for the addition's rounding. */
static void advance(double *odometer, double step) {
    *odometer += step + 0x1p-50 * (*odometer + step);
}

static float *far_at(const struct drift *drift, size_t c, size_t stamp, bool coarse) {
    return &drift->far[drift_mark(stamp, coarse) * drift->memory->class_count + c];
}

static float far_of(const struct drift *drift, size_t c, size_t stamp) {
    return *far_at(drift, c, stamp, false);
}

static void set_far(struct drift *drift, size_t c, size_t stamp, struct distances link,
                    float rest) {
    *far_at(drift, c, stamp, false) = link.fine + rest;
    *far_at(drift, c, stamp, true) = link.coarse + rest;
}

/* Drops the snapshot whose detour through the next one adds the least, for its distance. */
static void drop_snapshot(struct drift *drift, size_t c) {
    struct snapshot_history *history = &drift->histories[c];
    size_t dropped = 0;
    double least = INFINITY;
    for (size_t i = 0; i + 1 < history->live_count; i++) {
        uint16_t stamp = history->live[i];
        double detour =
            (history->links[stamp].distances.fine + far_of(drift, c, history->live[i + 1])) /
            far_of(drift, c, stamp);
        if (detour < least) {
            least = detour;
            dropped = i;
        }
    }
    struct snapshot freed = history->snapshots[dropped];
    for (size_t i = dropped; i < LIVE_SNAPSHOTS; i++) {
        history->live[i] = history->live[i + 1];
        history->snapshots[i] = history->snapshots[i + 1];
    }
    history->snapshots[--history->live_count] = freed;
    if (dropped > 0) {
        uint16_t before = history->live[dropped - 1];
        history->links[before].heir = history->live[dropped];
        history->links[before].distances = snapshot_distances(
            &history->snapshots[dropped - 1], &history->snapshots[dropped], drift->memory);
    }
}

static void take_snapshot(struct drift *drift, size_t c) {
    struct class_drift *state = &drift->classes[c];
    struct snapshot_history *history = &drift->histories[c];
    size_t live = history->live_count++;
    struct snapshot *newest = &history->snapshots[live];
    snapshot_take(newest, drift->memory, c, drift->scratch);
    state->near = snapshot_distance_to_class(newest, drift->memory, c);
    state->records = 0;
    history->live[live] = ++state->stamp;
    /* The way from the last snapshot now leads by the direction to this one, and back. */
    advance(&drift->travel, 2 * state->near);

    set_far(drift, c, state->stamp, (struct distances){0, (float)newest->blur}, 0);
    for (uint16_t stamp = state->stamp - 1; stamp > 0; stamp--) {
        struct link *link = &history->links[stamp];
        if (live == 0 || history->live[live - 1] != stamp) {
            set_far(drift, c, stamp, link->distances, far_of(drift, c, link->heir));
            continue;
        }
        struct distances direct =
            snapshot_distances(&history->snapshots[--live], newest, drift->memory);
        set_far(drift, c, stamp, direct, 0);
        if (stamp + 1 == state->stamp)
            *link = (struct link){direct, state->stamp};
    }
    if (history->live_count > LIVE_SNAPSHOTS)
        drop_snapshot(drift, c);
    drift->newest[c] = &history->snapshots[history->live_count - 1];
}

bool drift_restart(struct drift *drift, const struct associative_memory *memory, size_t visits,
                   struct error *error) {
    size_t classes = memory->class_count, dim = padded_dim(memory->arch.dim);
    int8_t *planes = buffer_reserve(&drift->buffer, drift_size(&memory->arch, classes), 1, error);
    *drift = (struct drift){memory, planes != NULL, .buffer = drift->buffer};
    if (!planes)
        return false;
    drift->records_per_snapshot = max_size(visits / SNAPSHOTS_AN_EPOCH, LEAST_RECORDS);
    drift->scratch = (int32_t *)(planes + classes * (LIVE_SNAPSHOTS + 1) * 2 * dim);
    drift->far = (float *)(drift->scratch + dim);
    drift->histories = (struct snapshot_history *)(drift->far + classes * MAX_STAMPS * 2);
    drift->classes = (struct class_drift *)(drift->histories + classes);
    drift->newest = (const struct snapshot **)(drift->classes + classes);
    for (size_t c = 0; c < classes && drift->valid; c++) {
        struct snapshot_history *history = &drift->histories[c];
        history->live_count = 0;
        for (size_t i = 0; i <= LIVE_SNAPSHOTS; i++) {
            history->snapshots[i].q.row = planes + (2 * i * classes + c) * dim;
            history->snapshots[i].q.upper = history->snapshots[i].q.row + classes * dim;
        }
        drift->classes[c] = (struct class_drift){.total = direction_total(&memory->classes[c])};
        *far_at(drift, c, 0, false) = INFINITY;
        drift->valid = snapshot_is_possible(&memory->classes[c]);
        if (drift->valid)
            take_snapshot(drift, c);
    }
    return true;
}

void drift_free(struct drift *drift) {
    buffer_free(&drift->buffer);
    *drift = (struct drift){0};
}

void drift_follow(struct drift *drift, size_t c) {
    const struct class_vector *vector = &drift->memory->classes[c];
    struct class_drift *state = &drift->classes[c];
    drift->valid &= state->stamp + 1 < MAX_STAMPS && snapshot_is_possible(vector);
    if (!drift->valid)
        return;
    double near = snapshot_distance_to_class(drift->newest[c], drift->memory, c);
    advance(&drift->travel, fmax(near - state->near, 0));
    advance(&drift->total_travel, fabs(direction_total(vector) - state->total));
    state->near = near;
    state->total = direction_total(vector);
    if (state->records >= drift->records_per_snapshot)
        take_snapshot(drift, c);
}
