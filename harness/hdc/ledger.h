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
 * Rounding. A lean is at most 1 and a distance about 2, so the two stored floats are each within
 * 2^-22. All the arithmetic in doubles, the ranks' own included, is on terms no greater than
 * 4 |x| / w and a few drifts, and errs by less than 2^-45 |x| / w. The required lead covers both.
 */
#ifndef HDLAB_HDC_LEDGER_H
#define HDLAB_HDC_LEDGER_H

#include "hdc/drift.h"

struct ledger_sample {
    double tilt; /* m / w */
    double lead; /* what the true class must lead by, over w */
};

struct ledger {
    struct drift *drift;
    size_t class_count;
    double margin;
    struct ledger_sample *samples;
    float *leans;
    uint16_t *stamps;
    struct buffer buffer;
};

size_t ledger_size(size_t sample_count, size_t class_count);

/* Starts from {0} or from an earlier use, and knows nothing. Call after each drift_restart(). */
bool ledger_restart(struct ledger *ledger, struct drift *drift, size_t sample_count, double margin,
                    struct error *error);
void ledger_free(struct ledger *ledger);

/* Lists, in ascending order, the classes to score for a sample of class `label`, and returns how
 * many. None means that it is surely right. Otherwise `label` is among them, and the rest are
 * surely behind it. */
size_t ledger_doubts(const struct ledger *ledger, size_t entry, uint32_t label, uint32_t *classes);

/* Notes the present ranks of the listed classes (NULL: all). */
void ledger_record(struct ledger *ledger, size_t entry, uint32_t label, const struct encoded *x,
                   const uint32_t *classes, size_t count, const double *ranks);

#endif
