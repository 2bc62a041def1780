/* Each sample's last known rank for each class. With the classes' drift since then, it proves most
 * classes, and most whole samples, not worth scoring again.
 *
 * Write x = m + v, with m its mean and v the rest, and let w >= |v|. With r = R / |R|,
 *
 *     rank / w = (m / w) * sum(r) + (v / w) . r
 *
 * The first term is known exactly at all times. Call the second the lean. Since v has mean zero and
 * v / w is no longer than 1, by Cauchy-Schwarz the lean changes by no more than r's direction does
 * (hdc/drift.h). So the ledger holds an upper bound on each rival's lean, and a lower bound on the
 * true class's. A rival whose greatest possible rank is below the true class's least, by more than
 * the retraining margin, can neither be predicted nor cause an update.
 *
 * A lean can also be taken against the newest snapshot's coarse copy, and the drift is then
 * measured from that copy. And a sample that leads with room to spare is not looked at again until
 * the drift's odometers have used that room up.
 *
 * Rounding. A lean is at most about 1 and a distance about 2, so the two stored floats are each
 * within 2^-22. All the arithmetic in doubles, the ranks' own included, is on terms no greater than
 * 4 |x| / w and a few drifts, and errs by less than 2^-45 |x| / w. The required lead covers both.
 */
#ifndef HDLAB_HDC_LEDGER_H
#define HDLAB_HDC_LEDGER_H

#include "hdc/drift.h"

#include <math.h>

struct ledger_sample {
    double tilt;   /* m / w */
    double lead;   /* what the true class must lead by, over w */
    double expiry; /* it is surely right while the odometers read less */
    uint32_t label;
};

struct ledger {
    struct drift *drift;
    size_t class_count;
    double margin;
    struct ledger_sample *samples;
    float *leans;
    uint16_t *marks;
    struct buffer buffer;
};

size_t ledger_size(size_t sample_count, size_t class_count);

/* Starts from {0} or from an earlier use, and knows nothing. Call after each drift_restart(). */
bool ledger_restart(struct ledger *ledger, struct drift *drift, size_t sample_count, double margin,
                    struct error *error);
void ledger_free(struct ledger *ledger);

static inline double ledger_odometer(const struct ledger *ledger, size_t entry) {
    return ledger->drift->travel + fabs(ledger->samples[entry].tilt) * ledger->drift->total_travel;
}

/* A quick test, which may miss: is the sample surely right? */
static inline bool ledger_is_sure(const struct ledger *ledger, size_t entry) {
    return ledger_odometer(ledger, entry) < ledger->samples[entry].expiry;
}

/* The first entry from `entry` on that fails that test, or else `end`. */
static inline size_t ledger_next_unsure(const struct ledger *ledger, size_t entry, size_t end) {
    while (entry < end && ledger_is_sure(ledger, entry))
        entry++;
    return entry;
}

/* Lists, in ascending order, the classes to score for a sample, and returns how
 * many. None means that it is surely right. Otherwise its own class is among them, and the rest are
 * surely behind it. */
size_t ledger_doubts(struct ledger *ledger, size_t entry, uint32_t *classes);

/* Notes the present ranks of the listed classes (NULL: all), or else their coarse_products(). */
enum evidence { EXACT_RANKS, COARSE_PRODUCTS };
void ledger_record(struct ledger *ledger, size_t entry, uint32_t label, const struct encoded *x,
                   const uint32_t *classes, size_t count, const double *values,
                   enum evidence evidence);

#endif
