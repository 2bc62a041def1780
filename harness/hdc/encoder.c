#include "hdc/encoder.h"

#include <stdlib.h>
#include <string.h>

/* A long sample's runs need no padding if they stop here. */
enum { LONG_RUN = GRAM_RUN_MAX / 16 * 16 };

/* How a data type turns the count c into x. With v = c - G/2, or 2c - G if `doubled`,
 * x = offset + scale * (v clamped to low .. high). */
struct shape {
    bool doubled;
    int64_t low, high, scale, offset, twice_midpoint;
};

static struct shape shape_of(const struct arch *arch, size_t sample_grams) {
    int64_t grams = (int64_t)sample_grams, half = grams / 2;
    if (arch->encoded == TYPE_BINARY)
        return (struct shape){false, 0, 1, 1, 0, 1};
    if (arch->encoded == TYPE_BIPOLAR)
        return (struct shape){false, 0, 1, 2, -1, 0};
    int64_t limit = type_limit(arch->encoded);
    if (arch->base == TYPE_BINARY)
        return (struct shape){false, -half, (grams < limit ? grams : limit) - half, 1, half, grams};
    if (grams > limit)
        return (struct shape){true, -limit, limit, 1, 0, 0};
    return (struct shape){false, -half, grams - half, 2, 2 * half - grams, 0};
}

static size_t grams_of_length(size_t length, size_t tokens) {
    return tokens - min_size(length, tokens) + 1;
}

size_t gram_count(const struct arch *arch, size_t tokens) {
    size_t grams = 0;
    for (uint32_t shorter = 0; shorter < arch_lengths(arch); shorter++)
        grams += grams_of_length(arch->gram - shorter, tokens);
    return grams;
}

size_t encoder_batch_size(const struct arch *arch) {
    return min_size(ENCODER_BATCH, max_size(4, (4 << 20) / plane_size(arch->dim)));
}

int encoder_threads(const struct compute *compute, const struct arch *arch,
                    const struct corpus *samples) {
    size_t work = (corpus_token_count(samples) + 100 * samples->count) * plane_size(arch->dim);
    return (int)min_size((size_t)compute->threads,
                         max_size(1, min_size(samples->count, work >> 26)));
}

bool encoder_reset(struct encoder *encoder, const struct item_memory *items, struct error *error) {
    const struct arch *arch = &items->arch;
    encoder->items = items;
    size_t offsets = ENCODER_BATCH * round_up(GRAM_RUN_MAX, GRAM_RUN_STEP) * arch->gram;
    return buffer_reserve(&encoder->offsets, offsets, sizeof(uint32_t), error) &&
           buffer_reserve(&encoder->planes, encoder_batch_size(arch), plane_size(arch->dim),
                          error) &&
           buffer_reserve(&encoder->counts, padded_dim(arch->dim), sizeof(int32_t), error);
}

void encoder_free(struct encoder *encoder) {
    buffer_free(&encoder->offsets);
    buffer_free(&encoder->planes);
    buffer_free(&encoder->counts);
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

/* Turns a long sample's summed runs into as few planes as their range allows. */
static bool split_counts(struct encoder *encoder, struct encoded *x, size_t grams,
                         struct error *error) {
    const struct kernels *kernels = encoder->items->compute.kernels;
    size_t dim = encoder->items->arch.dim;
    struct shape shape = shape_of(&encoder->items->arch, grams);
    /* All runs but the last have an even number of grams, so the sums are c - G/2. */
    struct narrowing how = {shape.doubled ? 2 : 1, shape.doubled ? -(int32_t)(grams % 2) : 0,
                            kernels->range_i32(encoder->counts.data, dim), 0};
    int64_t low = clamp(how.factor * how.range.low + how.constant, shape.low, shape.high);
    int64_t high = clamp(how.factor * how.range.high + how.constant, shape.low, shape.high);
    how.range = (struct range){(int32_t)low, (int32_t)high};
    if (shape.low == 0 && shape.high == 1)
        how.range = (struct range){0, 1}; /* Packing needs to know which byte is the one. */

    for (x->planes = 1; (high - low) >> 8 * x->planes;)
        x->planes++;
    if (x->planes > 1 && !(x->upper = allocate(x->planes - 1, plane_size(dim), error)))
        return false;
    x->offset += shape.scale * how.range.low;
    x->width = (int32_t)(shape.scale * (high - low));
    for (; how.byte < x->planes; how.byte++) {
        kernels->narrow_i32(encoded_plane(x, how.byte, dim), encoder->counts.data, dim, how);
        x->offset += 128 * plane_weight(x, how.byte);
    }
    return true;
}

static void measure(struct encoded *x, const struct kernels *kernels, size_t dim) {
    wide sum = 0, square = 0;
    for (size_t p = 0; p < x->planes; p++) {
        const int8_t *plane = encoded_plane(x, p, dim);
        struct moments moments = kernels->moments_i8(plane, padded_dim(dim));
        wide weight = plane_weight(x, p);
        sum += weight * moments.sum;
        square += weight * weight * moments.square;
        for (size_t q = 0; q < p; q++)
            square += 2 * weight * plane_weight(x, q) *
                      kernels->dot_i8(plane, encoded_plane(x, q, dim), padded_dim(dim));
    }
    x->sum = (int64_t)(sum + (wide)dim * x->offset);
    x->square = square + x->offset * (sum + x->sum);
}

/* Completes a sample whose last run has been counted into `bytes`. */
static bool finish(struct encoder *encoder, struct run_purpose purpose, int8_t *bytes,
                   struct error *error) {
    const struct arch *arch = &encoder->items->arch;
    const struct kernels *kernels = encoder->items->compute.kernels;
    struct encoded *x = purpose.x, as_bytes = *x;
    struct encoded *planar = arch_uses_hamming(arch) ? &as_bytes : x;
    if (planar != x)
        planar->row = bytes;
    if (!purpose.first && !split_counts(encoder, planar, purpose.grams, error))
        return false;
    memset(planar->row + arch->dim, 0, padded_dim(arch->dim) - arch->dim);
    if (planar == x) {
        measure(x, kernels, arch->dim);
    } else {
        memset(x->row + row_size(arch) - COLUMN_BYTES, 0, COLUMN_BYTES);
        kernels->threshold_i8((uint64_t *)x->row, bytes, arch->dim, purpose.first ? 0 : INT8_MIN);
    }
    if (encoder->tally)
        tally_add(encoder->tally, planar);
    return true;
}

static bool flush(struct encoder *encoder, struct error *error) {
    const struct kernels *kernels = encoder->items->compute.kernels;
    size_t count = encoder->queued, dim = padded_dim(encoder->items->arch.dim), waiting = 0;
    const int8_t *parts[ENCODER_BATCH];
    kernels->encode_grams(&encoder->items->table, encoder->runs, count);
    encoder->queued = encoder->offsets_used = 0;
    for (size_t r = 0; r < count; r++) {
        struct run_purpose purpose = encoder->purposes[r];
        if (purpose.grams > GRAM_RUN_MAX) {
            if (purpose.first)
                memset(encoder->counts.data, 0, dim * sizeof(int32_t));
            parts[waiting++] = encoder->runs[r].out;
        }
        if (waiting && (purpose.last || r + 1 == count)) {
            kernels->bundle_i8(encoder->counts.data, parts, waiting, dim);
            waiting = 0;
        }
        if (purpose.last && !finish(encoder, purpose, encoder->runs[r].out, error))
            return false;
    }
    if (encoder->tally)
        tally_flush(encoder->tally);
    return true;
}

/* The grams of a sample still to be indexed: those from `start` at this length, then shorter ones.
 */
struct gram_cursor {
    const uint32_t *tokens;
    size_t token_count, length, start;
};

static const uint32_t *index_run(struct encoder *encoder, struct gram_cursor *at, size_t grams) {
    size_t terms = encoder->items->table.terms, padded = round_up(grams, GRAM_RUN_STEP);
    uint32_t *offsets = (uint32_t *)encoder->offsets.data + encoder->offsets_used;
    for (size_t done = 0; done < grams;) {
        size_t left = grams_of_length(at->length, at->token_count) - at->start;
        size_t count = min_size(left, grams - done);
        item_memory_index(encoder->items, offsets + done * terms, at->tokens + at->start,
                          min_size(at->length, at->token_count), count);
        done += count;
        at->start = count == left ? 0 : at->start + count;
        at->length -= count == left;
    }
    memset(offsets + grams * terms, 0, (padded - grams) * terms * sizeof *offsets);
    encoder->offsets_used += padded * terms;
    return offsets;
}

static bool enqueue(struct encoder *encoder, struct gram_cursor at, struct encoded *x,
                    struct error *error) {
    const struct arch *arch = &encoder->items->arch;
    size_t grams = gram_count(arch, at.token_count);
    struct shape shape = shape_of(arch, grams);
    free(x->upper);
    *x = (struct encoded){.row = x->row,
                          .twice_midpoint = shape.twice_midpoint,
                          .offset = shape.offset,
                          .width = (int32_t)(shape.scale * (shape.high - shape.low)),
                          .planes = 1,
                          .scale = (uint8_t)shape.scale};
    bool whole = grams <= GRAM_RUN_MAX;
    for (size_t done = 0; done < grams;) {
        size_t count = whole ? grams : min_size(grams - done, LONG_RUN);
        int8_t *scratch = (int8_t *)encoder->planes.data + encoder->queued * plane_size(arch->dim);
        encoder->runs[encoder->queued] =
            (struct gram_run){index_run(encoder, &at, count),
                              whole && !arch_uses_hamming(arch) ? x->row : scratch,
                              (uint8_t)count,
                              whole && shape.doubled,
                              (int8_t)(whole ? shape.low : INT8_MIN),
                              (int8_t)(whole ? shape.high : INT8_MAX)};
        encoder->purposes[encoder->queued++] =
            (struct run_purpose){x, grams, done == 0, done + count == grams};
        done += count;
        if (encoder->queued == encoder_batch_size(arch) && !flush(encoder, error))
            return false;
    }
    return true;
}

bool encoder_run(struct encoder *encoder, const struct corpus *corpus, const uint32_t *samples,
                 struct encoded *const *vectors, size_t count, struct tally *tally,
                 struct error *error) {
    encoder->tally = tally;
    encoder->queued = encoder->offsets_used = 0;
    for (size_t i = 0; i < count; i++) {
        struct gram_cursor at = {corpus->tokens + corpus->starts[samples[i]],
                                 corpus_length(corpus, samples[i]), encoder->items->arch.gram, 0};
        if (!enqueue(encoder, at, vectors[i], error))
            return false;
    }
    return encoder->queued == 0 || flush(encoder, error);
}
