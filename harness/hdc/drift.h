/* Upper bounds on how far each class's direction has moved since any earlier moment.
 *
 * Each class takes a snapshot of its direction now and then, numbered by a stamp. For a moment t
 * whose newest snapshot was s, the triangle inequality gives
 *
 *     |direction(t) - direction(now)| <= near(t) + far[s] + near(now)
 *
 * where `near` is the distance to the newest snapshot, and far[s] that from s to today's newest.
 * Measuring between snapshots, rather than adding up the steps, lets updates cancel. */
#ifndef HDLAB_HDC_DRIFT_H
#define HDLAB_HDC_DRIFT_H

#include "hdc/snapshot.h"

enum { LIVE_SNAPSHOTS = 10, MAX_STAMPS = 2048 };

struct class_drift {
    double near;
    double total; /* the sum of the elements of R / |R| */
    uint16_t stamp;
    size_t records; /* ranks noted under this stamp */
};

/* Only a few snapshots stay live. One that is dropped keeps its distance to an heir. */
struct snapshot_history {
    size_t live_count;
    uint16_t live[LIVE_SNAPSHOTS + 1];             /* stamps, oldest first */
    struct snapshot snapshots[LIVE_SNAPSHOTS + 1]; /* those after the live ones are free */
    struct link {
        struct distances distances;
        uint16_t heir; /* the next live snapshot; for a dropped one, as of its dropping */
    } links[MAX_STAMPS];
};

struct drift {
    const struct associative_memory *memory;
    bool valid; /* if false, no bound holds until the next drift_restart() */
    struct class_drift *classes;
    struct snapshot_history *histories;
    const struct snapshot **newest; /* by class */
    float *far; /* [mark * class_count + class]; infinite for mark 0, which means never */

    /* Odometers over all classes together. Since any moment, the distances from the then newest
     * snapshots to the directions have grown by no more than `travel` has, and the totals have
     * moved by no more than `total_travel` has grown. */
    double travel, total_travel;

    size_t records_per_snapshot;
    int32_t *scratch;
    struct buffer buffer;
};

/* A mark names a snapshot, or its coarse copy. */
static inline uint16_t drift_mark(size_t stamp, bool coarse) {
    return (uint16_t)(2 * stamp + coarse);
}

size_t drift_size(const struct arch *arch, size_t class_count);

/* Starts from {0} or from an earlier use, and forgets all stamps. `visits` is an epoch's length. */
bool drift_restart(struct drift *drift, const struct associative_memory *memory, size_t visits,
                   struct error *error);
void drift_free(struct drift *drift);

/* Call after each change to a class. */
void drift_follow(struct drift *drift, size_t c);

#endif
