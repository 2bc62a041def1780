/* Finds the class of highest rank in a memory that no longer changes. It scores the classes' coarse
 * copies, and then exactly only those that could still be the highest.
 *
 * As in hdc/ledger.h, a rank is m * sum(r) + v . r. The second term is within |v| times the copy's
 * distance from the direction, by Cauchy-Schwarz. The arithmetic in doubles errs by less than
 * 2^-45 |x|, which the bounds add. */
#ifndef HDLAB_HDC_SIEVE_H
#define HDLAB_HDC_SIEVE_H

#include "hdc/snapshot.h"

struct sieve {
    const struct associative_memory *memory; /* NULL until it is made */
    const struct snapshot **snapshots;       /* NULL if sifting would not pay */
    double *distances, *totals;
    struct buffer buffer;
};

/* Starts from {0}. */
bool sieve_make(struct sieve *sieve, const struct associative_memory *memory, struct error *error);
void sieve_free(struct sieve *sieve);

/* Predicts at most ENCODER_BATCH samples, or returns false if it cannot take them. For scratch,
 * `values` has room for every sample and class, and `candidates` for every class. */
bool sieve_predict(const struct sieve *sieve, const struct encoded *const *samples, size_t count,
                   double *values, uint32_t *candidates, uint32_t *predicted);

#endif
