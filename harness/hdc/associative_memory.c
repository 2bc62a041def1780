#include "hdc/associative_memory.h"

#include "base/compute.h"
#include "hdc/similarity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A value that saturates starts here in `work`, with room to move either way. */
    SATURATED = 1 << 14,
    /* With less allowance than this, a form would need settling too often to pay. */
    LEAST_ALLOWANCE = 2048,
    LOW_DIGIT_BITS = 15,
};

static int64_t clamp_magnitude(int64_t value, int64_t limit) {
    return value < -limit ? -limit : value > limit ? limit : value;
}

static int64_t floor_half(int64_t value) {
    return (value - (value & 1)) / 2;
}

static void *take(char **next, size_t bytes) {
    *next += bytes;
    return *next - bytes;
}

bool associative_memory_reset(struct associative_memory *memory, const struct arch *arch,
                              size_t class_count, const struct kernels *kernels,
                              struct error *error) {
    enum { BYTES_AN_ELEMENT = 8 + 4 * 2 + MAX_BYTE_DIGITS + 1 };
    size_t size = plane_size(arch->dim), all = size * class_count;
    free(memory->classes);
    *memory = (struct associative_memory){*arch, kernels, class_count, .buffer = memory->buffer};
    if (all > 1 << 26 && all * BYTES_AN_ELEMENT > usable_memory())
        return FAIL(error,
                    "%zu classes at dim=%u need %zu MiB, more than this machine has; choose a "
                    "smaller dim, or check that the labels are classes",
                    class_count, arch->dim, all * BYTES_AN_ELEMENT >> 20);
    char *next = buffer_reserve(&memory->buffer, all * BYTES_AN_ELEMENT + size, 1, error);
    memory->classes = allocate(class_count, sizeof *memory->classes, error);
    if (!next || !memory->classes)
        return false;

    /* Each kind of array is contiguous over the classes, so that those in use spread evenly over
     * the cache, and those never used are never touched. */
    int64_t *sums = memset(take(&next, all * 8), 0, all * 8);
    int16_t *settled = take(&next, all * 2), *work = take(&next, all * 2);
    memory->unpacked = take(&next, size);
    uint64_t *bits = take(&next, all / 8);
    int8_t *bytes = take(&next, all * MAX_BYTE_DIGITS);
    int16_t *anchors = take(&next, all * 2);
    memory->clamped_words = take(&next, all * 2);
    for (size_t c = 0; c < class_count; c++) {
        struct class_vector *vector = &memory->classes[c];
        *vector = (struct class_vector){.sums = sums + c * size,
                                        .work = work + c * size,
                                        .settled = settled + c * size,
                                        .anchors = anchors + c * size,
                                        .bits = bits + c * size / 64};
        for (size_t digit = 0; digit < MAX_BYTE_DIGITS; digit++)
            vector->bytes[digit] = bytes + digit * all + c * size;
    }
    return true;
}

void associative_memory_free(struct associative_memory *memory) {
    free(memory->classes);
    buffer_free(&memory->buffer);
    *memory = (struct associative_memory){0};
}

static void set_moments(struct class_vector *vector, wide total, wide square) {
    vector->total = total;
    vector->square = square;
    vector->norm = sqrt(wide_to_double(square));
}

/* Brings R up to date with `work`, in the forms that clamp. */
static void clamp_resultant(const struct associative_memory *memory, struct class_vector *vector) {
    const struct kernels *kernels = memory->kernels;
    size_t dim = memory->arch.dim;
    if (vector->form == FORM_WORD) {
        struct moments moments =
            kernels->clamp_i16(vector->words, vector->work, vector->anchors, dim);
        set_moments(vector, moments.sum, moments.square);
        return;
    }
    bool one_bit = type_is_one_bit(memory->arch.resultant);
    kernels->clamp_i8(vector->bytes[0], vector->work, dim, one_bit ? 0 : -INT8_MAX,
                      one_bit ? 1 : INT8_MAX);
    if (arch_uses_hamming(&memory->arch)) {
        kernels->threshold_i8(vector->bits, vector->bytes[0], dim, 0);
        return;
    }
    struct moments moments = kernels->moments_i8(vector->bytes[0], dim);
    int64_t weight = vector->byte_weight, offset = vector->offset;
    int64_t total = weight * moments.sum + offset * (int64_t)dim;
    set_moments(vector, total,
                weight * weight * moments.square + offset * (weight * moments.sum + total));
}

/* A one-bit R is whether A passes floor(M), so `work` counts from there. A saturated element that
 * moves by no more than the allowance stays beyond every byte. */
static void derive_byte(const struct associative_memory *memory, struct class_vector *vector) {
    uint32_t type = memory->arch.resultant;
    int64_t origin = type_is_one_bit(type) ? floor_half(vector->twice_midpoint) : 0;
    for (size_t d = 0, dim = memory->arch.dim; d < dim; d++)
        vector->work[d] = (int16_t)clamp_magnitude(vector->sums[d] - origin, SATURATED);
    vector->form = FORM_BYTE;
    vector->origin = origin;
    vector->allowance = SATURATED - INT8_MAX - 1;
    vector->words = NULL;
    vector->byte_count = 1;
    vector->byte_weight = type == TYPE_BIPOLAR ? 2 : 1;
    vector->offset = type == TYPE_BIPOLAR ? -1 : 0;
    memset(vector->bits, 0, plane_size(memory->arch.dim) / 8);
    clamp_resultant(memory, vector);
}

static void derive_word(const struct associative_memory *memory, struct class_vector *vector) {
    for (size_t d = 0, dim = memory->arch.dim; d < dim; d++) {
        vector->anchors[d] = (int16_t)clamp_magnitude(vector->sums[d], INT16_MAX);
        vector->work[d] = (int16_t)clamp_magnitude(vector->sums[d] - vector->anchors[d], SATURATED);
    }
    vector->form = FORM_WORD;
    vector->origin = vector->offset = 0;
    vector->allowance = SATURATED - 1;
    vector->words =
        memory->clamped_words + (size_t)(vector - memory->classes) * plane_size(memory->arch.dim);
    vector->byte_count = 0;
    clamp_resultant(memory, vector);
}

/* The low `bits` of a value, as a signed digit. */
static int64_t low_digit(int64_t value, unsigned bits) {
    int64_t half = INT64_C(1) << (bits - 1);
    return ((value + half) & (2 * half - 1)) - half;
}

/* Splits R, whose elements lie within `radius` of `centre`, into a word and any further bytes. */
static void derive_digits(const struct associative_memory *memory, struct class_vector *vector,
                          int64_t centre, int64_t radius) {
    int64_t limit = type_limit(memory->arch.resultant);
    size_t byte_count = 0;
    if (radius > INT16_MAX - LEAST_ALLOWANCE) {
        for (byte_count = 1; radius >> (LOW_DIGIT_BITS + 8 * (byte_count - 1)) >= INT8_MAX;)
            byte_count++;
    }
    wide total = 0, square = 0;
    for (size_t d = 0, dim = memory->arch.dim; d < dim; d++) {
        int64_t element = clamp_magnitude(vector->sums[d], limit), rest = element - centre;
        total += element;
        square += (wide)element * element;
        vector->work[d] = (int16_t)(byte_count ? low_digit(rest, LOW_DIGIT_BITS) : rest);
        rest = (rest - vector->work[d]) / (1 << LOW_DIGIT_BITS);
        for (size_t digit = 0; digit < byte_count; digit++) {
            vector->bytes[digit][d] = (int8_t)low_digit(rest, 8);
            rest = (rest - vector->bytes[digit][d]) / 256;
        }
    }
    vector->origin = vector->offset = centre;
    vector->allowance = INT16_MAX - (byte_count ? 1 << (LOW_DIGIT_BITS - 1) : radius);
    vector->words = vector->work;
    vector->byte_count = byte_count;
    vector->byte_weight = 1 << LOW_DIGIT_BITS;
    set_moments(vector, total, square);
}

static void derive_integers(const struct associative_memory *memory, struct class_vector *vector) {
    int64_t low = INT64_MAX, high = INT64_MIN, limit = type_limit(memory->arch.resultant);
    for (size_t d = 0, dim = memory->arch.dim; d < dim; d++) {
        low = vector->sums[d] < low ? vector->sums[d] : low;
        high = vector->sums[d] > high ? vector->sums[d] : high;
    }
    /* Half of the distance to the type's limit is for `work`, and half for the origin. */
    int64_t slack = (limit - (high > -low ? high : -low)) / 2;
    if (slack < LEAST_ALLOWANCE && memory->arch.resultant == TYPE_INT16) {
        derive_word(memory, vector);
        return;
    }
    low = clamp_magnitude(low, limit);
    high = clamp_magnitude(high, limit);
    derive_digits(memory, vector, floor_half(low + high), high - floor_half(low + high));
    vector->form = slack < LEAST_ALLOWANCE ? FORM_FIXED : FORM_LINEAR;
    vector->allowance = vector->form == FORM_FIXED ? -1 : clamp_magnitude(vector->allowance, slack);
    vector->origin_allowance = slack;
}

void associative_memory_derive(struct associative_memory *memory, size_t c) {
    struct class_vector *vector = &memory->classes[c];
    vector->origin_allowance = INT64_MAX;
    if (memory->arch.resultant <= TYPE_INT8)
        derive_byte(memory, vector);
    else
        derive_integers(memory, vector);
    memcpy(vector->settled, vector->work, memory->arch.dim * sizeof *vector->work);
    vector->settled_origin = vector->origin;
    vector->room = vector->allowance;
}

void associative_memory_sums(const struct associative_memory *memory, size_t c, int64_t *sums) {
    const struct class_vector *vector = &memory->classes[c];
    int64_t moved = vector->origin - vector->settled_origin;
    for (size_t d = 0, dim = memory->arch.dim; d < dim; d++)
        sums[d] = vector->sums[d] + (vector->work[d] - vector->settled[d]) + moved;
}

void associative_memory_resultant(const struct associative_memory *memory, size_t c, int64_t *out) {
    const struct class_vector *vector = &memory->classes[c];
    size_t dim = memory->arch.dim;
    for (size_t d = 0; d < dim; d++)
        out[d] = vector->offset + (vector->words ? vector->words[d] : 0);
    for (size_t digit = 0; digit < vector->byte_count; digit++) {
        for (size_t d = 0; d < dim; d++)
            out[d] += (vector->byte_weight << 8 * digit) * vector->bytes[digit][d];
    }
}

/* Updates mostly cancel, so far more of the allowance is left than `room` could be sure of. */
static void measure_room(struct class_vector *vector, size_t dim) {
    int16_t low = 0, high = 0;
    for (size_t d = 0; d < dim; d++) {
        int16_t moved = (int16_t)(vector->work[d] - vector->settled[d]);
        low = (int16_t)(moved < low ? moved : low);
        high = (int16_t)(moved > high ? moved : high);
    }
    vector->room = vector->allowance - (high > -low ? high : -low);
}

/* An update in 16 bits: the origin moves by `step`, and `work` by the rest, at most `reach`. */
struct move {
    int64_t step, reach;
};

static bool plan_move(const struct associative_memory *memory, const struct class_vector *vector,
                      const struct encoded *x, int sign, struct move *move) {
    /* The mean lies between x's least and greatest element, and so does this. */
    int64_t middle = sign * (x->sum / memory->arch.dim);
    *move = (struct move){0};
    if (vector->form == FORM_LINEAR)
        move->step = middle;
    else if (type_is_one_bit(memory->arch.resultant))
        move->step = floor_half(vector->twice_midpoint + sign * x->twice_midpoint) - vector->origin;
    move->reach = x->width + llabs(middle - move->step);
    return move->reach <= vector->room &&
           llabs(vector->origin + move->step - vector->settled_origin) <= vector->origin_allowance;
}

static void move_work(struct associative_memory *memory, size_t c, const struct encoded *x,
                      int sign, struct move move) {
    struct class_vector *vector = &memory->classes[c];
    size_t dim = memory->arch.dim;
    if (vector->form == FORM_LINEAR)
        set_moments(vector, vector->total + (wide)sign * x->sum,
                    vector->square + (wide)2 * sign * exact_product(memory, x, c) + x->square);
    for (size_t plane = 0; plane < x->planes; plane++)
        memory->kernels->update_i16(vector->work, encoded_plane(x, plane, dim), dim,
                                    (int16_t)(sign * plane_weight(x, plane)),
                                    (int16_t)(plane ? 0 : sign * x->offset - move.step));
    vector->twice_midpoint += sign * x->twice_midpoint;
    vector->origin += move.step;
    vector->room -= move.reach;
    if (vector->form == FORM_LINEAR)
        vector->offset = vector->origin;
    else
        clamp_resultant(memory, vector);
}

static void settle_with(struct associative_memory *memory, size_t c, const struct encoded *x,
                        int sign) {
    struct class_vector *vector = &memory->classes[c];
    size_t dim = memory->arch.dim;
    associative_memory_sums(memory, c, vector->sums);
    for (size_t plane = 0; plane < x->planes; plane++) {
        const int8_t *bytes = encoded_plane(x, plane, dim);
        int64_t weight = sign * plane_weight(x, plane), constant = plane ? 0 : sign * x->offset;
        for (size_t d = 0; d < dim; d++)
            vector->sums[d] += weight * bytes[d] + constant;
    }
    vector->twice_midpoint += sign * x->twice_midpoint;
    associative_memory_derive(memory, c);
}

void associative_memory_update(struct associative_memory *memory, size_t c, const struct encoded *x,
                               int sign) {
    struct class_vector *vector = &memory->classes[c];
    struct encoded unpacked;
    if (arch_uses_hamming(&memory->arch)) {
        memory->kernels->unpack_bits(memory->unpacked, (const uint64_t *)x->row, memory->arch.dim,
                                     0);
        unpacked = *x; /* Its sum is unset, at 0, which is also within `width` of every element. */
        unpacked.row = memory->unpacked;
        x = &unpacked;
    }
    struct move move;
    bool fits = plan_move(memory, vector, x, sign, &move);
    if (!fits) {
        measure_room(vector, memory->arch.dim);
        fits = vector->room >= vector->allowance / 4 && plan_move(memory, vector, x, sign, &move);
    }
    if (fits)
        move_work(memory, c, x, sign, move);
    else
        settle_with(memory, c, x, sign);
}
