/* The public kernels, and the choice of their tier. */
#include "api/handles.h"

#include <stdatomic.h>

/* Chosen when the library is loaded, so that a call costs one load and a jump, with no test. A
 * constructor that runs before ours still gets right answers, from the scalar tier. */
static _Atomic(const struct kernels *) tier_in_use = &scalar_kernels;

__attribute__((constructor)) static void use_best_tier(void) {
    atomic_store(&tier_in_use, kernels_best());
}

static const struct kernels *tier(void) {
    return atomic_load_explicit(&tier_in_use, memory_order_relaxed);
}

const char *hdlab_isa(void) {
    return tier()->name;
}

const char *hdlab_usable_isa(size_t index) {
    for (const struct tier *entry = kernel_tiers; entry->name; entry++) {
        if (!tier_missing_feature(entry) && index-- == 0)
            return entry->name;
    }
    return NULL;
}

bool hdlab_set_isa(const char *name, hdlab_error *error) {
    struct compute compute = {.kernels = kernels_best()};
    struct error cause;
    if (name && !compute_select_tier(&compute, name, &cause)) {
        api_report(error, &cause);
        return false;
    }
    atomic_store(&tier_in_use, compute.kernels);
    return true;
}

bool api_compute(const hdlab_resources *resources, struct compute *compute, struct error *error) {
    hdlab_resources given = resources ? *resources : (hdlab_resources){0};
    if (given.threads < 0 || given.threads > MAX_THREADS)
        return FAIL(error, "threads must be from 0 to %d, not %d", MAX_THREADS, given.threads);
    *compute = given.threads && given.memory ? (struct compute){0} : compute_default();
    compute->kernels = tier();
    if (given.threads)
        compute->threads = given.threads;
    if (given.memory)
        compute->memory = given.memory;
    return true;
}

void hdlab_xor_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    tier()->xor_bits(out, a, b, dim);
}

void hdlab_and_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    tier()->and_bits(out, a, b, dim);
}

void hdlab_or_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    tier()->or_bits(out, a, b, dim);
}

void hdlab_mult_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim) {
    tier()->mult_bits(out, a, b, dim);
}

void hdlab_xor_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    tier()->xor_i8(out, a, b, dim, zero);
}

void hdlab_and_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    tier()->and_i8(out, a, b, dim, zero);
}

void hdlab_or_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero) {
    tier()->or_i8(out, a, b, dim, zero);
}

void hdlab_mult_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim) {
    tier()->mult_i8(out, a, b, dim);
}

void hdlab_rotate_bits(uint64_t *out, const uint64_t *in, size_t dim, size_t shift) {
    tier()->rotate_bits(out, in, dim, shift);
}

void hdlab_rotate_i8(int8_t *out, const int8_t *in, size_t dim, size_t shift) {
    tier()->rotate_i8(out, in, dim, shift);
}

void hdlab_majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim) {
    tier()->majority(out, rows, count, dim);
}

void hdlab_bundle_i8(int32_t *sums, const int8_t *const *rows, size_t count, size_t dim) {
    tier()->bundle_i8(sums, rows, count, dim);
}

void hdlab_threshold_i8(uint64_t *out, const int8_t *in, size_t dim, int8_t midpoint) {
    tier()->threshold_i8(out, in, dim, midpoint);
}

void hdlab_threshold_i32(uint64_t *out, const int32_t *in, size_t dim, int32_t midpoint) {
    tier()->threshold_i32(out, in, dim, midpoint);
}

void hdlab_unpack_bits(int8_t *out, const uint64_t *in, size_t dim, int8_t zero) {
    tier()->unpack_bits(out, in, dim, zero);
}

uint64_t hdlab_hamming(const uint64_t *a, const uint64_t *b, size_t dim) {
    return tier()->hamming(a, b, dim);
}

int64_t hdlab_dot_i8(const int8_t *a, const int8_t *b, size_t dim) {
    return tier()->dot_i8(a, b, dim);
}

void hdlab_hamming_many(int64_t *out, const uint64_t *const *a, size_t a_count,
                        const uint64_t *const *b, size_t b_count, size_t dim) {
    tier()->hamming_many(out, a, a_count, b, b_count, dim);
}

void hdlab_dot_i8_many(int64_t *out, const int8_t *const *a, size_t a_count, const int8_t *const *b,
                       size_t b_count, size_t dim) {
    tier()->dot_i8_many(out, a, a_count, b, b_count, dim);
}

void hdlab_dot_i16_many(int64_t *out, const int8_t *const *a, size_t a_count,
                        const int16_t *const *b, size_t b_count, size_t dim) {
    tier()->dot_i16_many(out, a, a_count, b, b_count, dim);
}

void hdlab_update_i16(int16_t *sums, const int8_t *x, size_t dim, int16_t factor,
                      int16_t constant) {
    tier()->update_i16(sums, x, dim, factor, constant);
}
