/* The encoder: samples in, encoded vectors out. Each thread has its own, over one item memory. */
#ifndef HDLAB_HDC_ENCODER_H
#define HDLAB_HDC_ENCODER_H

#include "hdc/item_memory.h"
#include "hdc/tally.h"

/* The kernel takes each column of the table through a whole batch while it is in the L1 cache. */
enum { ENCODER_BATCH = 64 };

/* A sample is cut into runs of grams, and the runs of several samples are counted together. */
struct encoder {
    const struct item_memory *items;
    struct tally *tally;
    struct buffer offsets, planes, counts;
    size_t queued, offsets_used;
    struct gram_run runs[ENCODER_BATCH];
    struct run_purpose {
        struct encoded *x;
        size_t grams; /* of the whole sample */
        bool first, last;
    } purposes[ENCODER_BATCH];
};

/* Starts from {0} or from an earlier use. */
bool encoder_reset(struct encoder *encoder, const struct item_memory *items, struct error *error);
void encoder_free(struct encoder *encoder);

/* How many samples to encode at once, so that their vectors are still in the cache afterwards. */
size_t encoder_batch_size(const struct arch *arch);

/* How many threads these samples can keep busy for longer than it takes to start them. */
int encoder_threads(const struct compute *compute, const struct arch *arch,
                    const struct corpus *samples);

size_t gram_count(const struct arch *arch, size_t tokens);

/* Encodes the listed samples, for which the item memory must be prepared, and adds them to the
 * tally unless that is NULL. */
bool encoder_run(struct encoder *encoder, const struct corpus *corpus, const uint32_t *samples,
                 struct encoded *const *vectors, size_t count, struct tally *tally,
                 struct error *error);

#endif
