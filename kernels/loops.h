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
        int32_t value = how.factor * in[d] + how.constant;
        value = value < how.range.low ? how.range.low : value;
        value = value > how.range.high ? how.range.high : value;
        out[d] = (int8_t)(((value - how.range.low) >> 8 * how.byte & 255) - 128);
    }
}

/* The lanes are spelled out, so that the order of the sum is the same at every vector width. */
static double distance_f32(const float *a, const float *b, size_t dim) {
    enum { LANES = 64 };
    float lanes[LANES] = {0};
    for (size_t d = 0; d < dim; d += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            float difference = a[d + lane] - b[d + lane];
            lanes[lane] += difference * difference;
        }
    }
    double total = 0;
    for (size_t lane = 0; lane < LANES / 4; lane++)
        total += (lanes[lane] + lanes[lane + 16]) + (lanes[lane + 32] + lanes[lane + 48]);
    return total;
}

static void direction_f32(float *restrict out, const int16_t *words, const int8_t *bytes,
                          size_t dim, float weight, float mean, float scale) {
    for (size_t d = 0; d < dim; d++) {
        float value = (words ? (float)words[d] : 0) + (bytes ? weight * (float)bytes[d] : 0);
        out[d] = (value - mean) * scale;
    }
}
