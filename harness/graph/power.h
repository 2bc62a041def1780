/* A power function that gives the same bits on every machine, which the C library's does not. */
#ifndef HDLAB_GRAPH_POWER_H
#define HDLAB_GRAPH_POWER_H

#include "kernels/walk_kernels.h"

#include <math.h>

/* x^beta for x >= 0 and beta > 0, if that is below e^660. With x = m 2^k and m near 1,
 * ln m = 2 artanh z for z = (m - 1) / (m + 1). As z^2 < 0.03, twelve terms of the series do. */
static inline double portable_power(double x, double beta) {
    if (x == 0)
        return 0;
    int k;
    double m = frexp(x, &k);
    if (m < M_SQRT1_2) {
        m *= 2;
        k--;
    }
    double z = (m - 1) / (m + 1), series = 0;
    for (int odd = 23; odd > 0; odd -= 2)
        series = series * (z * z) + 1.0 / odd;
    return walk_exp(beta * (k * M_LN2 + 2 * z * series));
}

#endif
