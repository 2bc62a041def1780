/* The encoded vectors of one set of samples, within a memory limit. What does not fit is encoded
 * again when it is asked for. Retraining soon asks only for the hard samples, and those then take
 * over the slots of samples that have long been idle. */
#ifndef HDLAB_HDC_STORE_H
#define HDLAB_HDC_STORE_H

#include "hdc/encoder.h"

struct store {
    const struct corpus *corpus;
    size_t row_size;
    size_t capacity, filled; /* in slots; after them come spare ones, for samples passing through */
    size_t spare_count;
    struct store_slot {
        struct encoded x;
        uint32_t sample, last_pass;
    } * slots;
    uint32_t *slot_of; /* by sample: the slot's number plus one, or 0 */
    struct buffer rows;
    uint32_t pass;
    size_t hand; /* slots before this have been tried for takeover in this pass */
};

/* The memory that keeping every sample would take, at most. */
size_t store_full_size(const struct corpus *corpus, const struct arch *arch);

/* Starts from {0} or from an earlier use. `spares` is at least encoder_batch_size() + 1. */
bool store_reset(struct store *store, const struct corpus *corpus, const struct arch *arch,
                 size_t memory, size_t spares, struct error *error);
void store_free(struct store *store);

/* For the first filling, which threads share: where to encode the sample that comes `position`th.
 * Set `filled` to the number to keep; later ones go to spare slot number `spare`. */
struct encoded *store_place(struct store *store, uint32_t sample, size_t position, size_t spare);

/* Call before each pass over the samples. */
void store_next_pass(struct store *store);

/* Finds or encodes up to encoder_batch_size() samples. The vectors last until the next such call.
 */
bool store_fetch(struct store *store, struct encoder *encoder, const uint32_t *samples,
                 size_t count, const struct encoded **vectors, struct error *error);

/* The same for one more sample, without ending the life of that batch. */
const struct encoded *store_fetch_extra(struct store *store, struct encoder *encoder,
                                        uint32_t sample, struct error *error);

#endif
