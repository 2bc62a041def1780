/* Loops that compilers vectorise as well as a person would, given a tier's flags. The reference and
 * the tiers share them. */

static struct range range_i32(const int32_t *in, size_t dim) {
    int32_t low = in[0], high = in[0];
    for (size_t d = 0; d < dim; d++) {
        low = in[d] < low ? in[d] : low;
        high = in[d] > high ? in[d] : high;
    }
    return (struct range){low, high};
}

static void narrow_i32(int8_t *restrict out, const int32_t *in, size_t dim, struct narrowing how) {
    for (size_t d = 0; d < dim; d++) {
        int32_t value = (int32_t)((uint32_t)how.factor * (uint32_t)in[d] + (uint32_t)how.constant);
        value = value < how.range.low ? how.range.low : value;
        value = value > how.range.high ? how.range.high : value;
        out[d] = (int8_t)(((value - how.range.low) >> 8 * how.byte & 255) - 128);
    }
}
