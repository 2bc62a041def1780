/* The walk kernels in plain C. Included by reference.c. */
#include <math.h>

static void walk_spread(struct walk_matrix out, struct walk_matrix in,
                        const struct walk_lists *lists, size_t first, size_t end) {
    for (size_t r = 0; r < lists->count; r++) {
        for (size_t j = first; j < end; j++) {
            double sum = 0;
            for (size_t e = lists->starts[r]; e < lists->starts[r + 1]; e++)
                sum += lists->weights[e] * in.data[lists->items[e] * in.stride + j];
            out.data[j * out.stride + r] = sum;
        }
    }
}

static void walk_distance(double *distances, const double *walks, double own, const double *others,
                          size_t width) {
    for (size_t j = 0; j < width; j++) {
        double step = (own + others[j]) - (walks[j] + walks[j]);
        distances[j] += step > 0 ? step : 0;
    }
}

static void walk_outer(double *distances, double *walks, double own, const double *others,
                       size_t width) {
    for (size_t j = 0; j < width; j++) {
        walks[j] = own * others[j];
        distances[j] += (own - others[j]) * (own - others[j]);
    }
}

static void walk_sum(struct walk_matrix sums, const struct walk_pairs *pairs) {
    for (size_t r = 0; r < pairs->rows; r++) {
        for (size_t j = 0; j < pairs->width; j++) {
            size_t at = r * pairs->stride + j;
            double similarity = 0;
            for (size_t a = 0; a < pairs->alpha_count; a++) {
                double exponent = -pairs->alphas[a] * pairs->distances[at];
                if (!(exponent > WALK_EXP_CUTOFF))
                    break;
                pairs->live[r] = 1;
                if (walk_is_tenfold(pairs->alphas, a))
                    WALK_TENTH_POWER(double, similarity, similarity);
                else
                    similarity = walk_exp(exponent);
                double term = pairs->sizes[r] * similarity;
                double *sum = sums.data + WALK_POWERS * a * sums.stride + j;
                sum[0] += term;
                sum[sums.stride] += term * sqrt(pairs->walks[at]);
                sum[2 * sums.stride] += term * pairs->walks[at];
            }
            if (pairs->feedback)
                pairs->walks[at] = similarity;
        }
    }
}

static void walk_add(double *sums, const double *row, double factor, size_t width) {
    for (size_t j = 0; j < width; j++)
        sums[j] += factor * row[j];
}
