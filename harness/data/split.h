/* Seeded, stratified splits. */
#ifndef HDLAB_DATA_SPLIT_H
#define HDLAB_DATA_SPLIT_H

#include "data/corpus.h"

/* The parts share one list of classes. A part that does not exist has no samples. */
struct split {
    struct corpus train, valid, test;
};

struct split_rule {
    uint64_t seed;
    size_t per_class;      /* keep at most this many of each class; 0 keeps all */
    unsigned test_percent; /* of those, set aside before the 80/20 split; 0 for none */
};

/* Each class is shuffled by its own stream. Of the samples kept, the last are the test part; of the
 * rest, the first 80%, rounded down, train and the others validate. A tiny class serves training
 * first, then validation, then the test part. Each part stays in input order. */
bool split_stratified(const struct corpus *whole, const struct split_rule *rule,
                      struct split *split, struct error *error);
void split_free(struct split *split);

/* Counts the samples of `held_out` whose tokens are also a sample of `train`. */
bool split_count_repeats(const struct corpus *train, const struct corpus *held_out, size_t *repeats,
                         struct error *error);

#endif
