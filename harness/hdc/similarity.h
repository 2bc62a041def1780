/* Ranks and similarities of encoded vectors against the associative memory. */
#ifndef HDLAB_HDC_SIMILARITY_H
#define HDLAB_HDC_SIMILARITY_H

#include "hdc/associative_memory.h"

/* Scoring this many samples at once reads each class vector from the cache once for several. */
enum { SCORING_BLOCK = 16 };

/* Writes sample i's rank for class c to ranks[i * class_count + c], for at most SCORING_BLOCK
 * samples and for the listed classes; if `classes` is NULL, for the first `count`. */
void rank_classes(const struct associative_memory *memory, const struct encoded *const *samples,
                  size_t sample_count, const uint32_t *classes, size_t count, double *ranks);

/* x . R, under cosine similarity. */
wide exact_product(const struct associative_memory *memory, const struct encoded *x, size_t c);

/* Of the classes listed in ascending order (NULL: the first `count`), the first of highest rank,
 * passing over `except`. Returns `except` if there is no other. */
uint32_t best_class(const double *ranks, const uint32_t *classes, size_t count, uint32_t except);
#define NO_CLASS UINT32_MAX

/* A rank over this is a similarity. */
double similarity_divisor(const struct arch *arch, const struct encoded *x);

static inline double quotient(double dividend, double divisor) {
    return divisor == 0 ? 0 : dividend / divisor;
}

/* What ROC-AUC orders samples by, with two classes. */
static inline double two_class_score(const double *ranks, double divisor) {
    return quotient(ranks[1] - ranks[0], divisor);
}

#endif
