/* The floating-point loops behind the trainer's bounds. Their lanes are spelled out, so the order
 * of the sums is fixed and each tier's compiler flags are enough to vectorise them. */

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
