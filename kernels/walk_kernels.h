/* The inner loops of the walk kernels on graphs, as entries of the kernel list.
 *
 * They work on row-major matrices of doubles. No sum runs along a row, so each column is a lane of
 * its own and the vector width cannot change a result. Widths are multiples of WALK_TILE. */
#ifndef HDLAB_KERNELS_WALK_KERNELS_H
#define HDLAB_KERNELS_WALK_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { WALK_TILE = 8, WALK_POWERS = 3, WALK_MAX_ALPHAS = 4 };

struct walk_matrix {
    double *data;
    size_t stride;
};

/* Rows of a sparse matrix: list r has the entries starts[r] .. starts[r + 1] - 1. */
struct walk_lists {
    const uint32_t *starts, *items;
    const double *weights;
    size_t count; /* a multiple of WALK_TILE */
};

/* Pairs of vertex classes, to be summed over their rows. With E = exp(-alpha * distance), row
 * WALK_POWERS * a + p of `sums` gains size * E * walks^(p / 2) for alpha number a. */
struct walk_pairs {
    double *walks;
    const double *distances; /* both are finite and not negative */
    size_t stride, rows, width;
    const double *sizes;  /* of each row's class */
    const double *alphas; /* ascending, and not negative */
    size_t alpha_count;
    bool feedback; /* replace the walks by E; there must be one alpha */
    uint8_t *live; /* set to 1 for each row in which E, at the first alpha, is above the cut-off */
};

/* exp() is exactly 0 from here down. */
#define WALK_EXP_CUTOFF (-745.2)

/* C libraries round exp() differently, so it is spelled out, once for scalars and vectors alike:
 * x = k ln 2 + r, and exp(r) is its Taylor polynomial, whose remainder is below 2^-56 for
 * |r| <= ln 2 / 2. The result is `fraction` * 2^k, with k in the low bits of `rounded`. */
#define WALK_EXP_PARTS(type, x, rounded, fraction)                                                 \
    type rounded = (x)*0x1.71547652b82fep0 + 0x1.8p52;                                             \
    type k = rounded - 0x1.8p52;                                                                   \
    type r = ((x)-k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;                                \
    type r2 = r * r, r4 = r2 * r2;                                                                 \
    type low = (r * (1.0 / 6) + 1.0 / 2) + r2 * (r * (1.0 / 120) + 1.0 / 24);                      \
    type middle = (r * (1.0 / 5040) + 1.0 / 720) + r2 * (r * (1.0 / 362880) + 1.0 / 40320);        \
    type high =                                                                                    \
        (r * (1.0 / 39916800) + 1.0 / 3628800) + r2 * (r * (1.0 / 6227020800) + 1.0 / 479001600);  \
    type fraction = (r + r2 * (low + r4 * (middle + r4 * high))) + 1.0

/* 2^k is built as 2^(k + 64), which stays a normal number, so that an underflow rounds once. */
enum { WALK_EXP_BIAS = 1023 + 64 };

/* exp(x) for x <= 660, to about one unit in the last place. */
static inline double walk_exp(double x) {
    if (!(x > WALK_EXP_CUTOFF))
        return 0;
    WALK_EXP_PARTS(double, x, rounded, fraction);
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + WALK_EXP_BIAS) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return fraction * scale * 0x1p-64;
}

/* Where an alpha is ten times the one before, as in the paper's grid, E is the tenth power of the E
 * before: four multiplications in place of exp(), for ten times its rounding error. */
static inline bool walk_is_tenfold(const double *alphas, size_t a) {
    return a > 0 && alphas[a] == 10 * alphas[a - 1];
}

#define WALK_TENTH_POWER(type, base, result)                                                       \
    do {                                                                                           \
        type second = (base) * (base), fourth = second * second;                                   \
        (result) = fourth * fourth * second;                                                       \
    } while (0)

#define WALK_KERNEL_LIST(X)                                                                        \
    /* A sparse product, transposed: out[j][r] is the sum of weight * in[item][j] over list r,     \
     * for first <= j < end. It reads the whole tiles of `in` that hold those columns. */          \
    X(void, walk_spread,                                                                           \
      (struct walk_matrix out, struct walk_matrix in, const struct walk_lists *lists,              \
       size_t first, size_t end))                                                                  \
    /* distances += max(0, own + others - 2 walks) */                                              \
    X(void, walk_distance,                                                                         \
      (double *distances, const double *walks, double own, const double *others, size_t width))    \
    /* For graphs without labels: walks = own * others, and distances += (own - others)^2. */      \
    X(void, walk_outer,                                                                            \
      (double *distances, double *walks, double own, const double *others, size_t width))          \
    X(void, walk_sum, (struct walk_matrix sums, const struct walk_pairs *pairs))                   \
    /* sums += factor * row */                                                                     \
    X(void, walk_add, (double *sums, const double *row, double factor, size_t width))

#endif
