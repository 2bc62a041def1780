#include "base/elementary.h"

#include "kernels/walk_kernels.h"

#include <math.h>

/* ln 2 in two parts. The first ends in zeros, so its product with an exponent is exact. */
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

double portable_exp(double x) {
    return walk_exp(x < -660 ? -660 : x > 660 ? 660 : x);
}

double portable_log(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    /* ln f = 2 (s + s^3/3 + s^5/5 + ...), where s = (f - 1) / (f + 1) and |s| < 0.172. */
    double s = (fraction - 1) / (fraction + 1), sum = 0;
    for (int n = 23; n > 0; n -= 2)
        sum = sum * (s * s) + 1.0 / n;
    return exponent * LN2_HIGH + (2 * s * sum + exponent * LN2_LOW);
}

double portable_power(double x, double y) {
    return x == 0 ? 0 : walk_exp(y * portable_log(x));
}

double portable_tanh(double x) {
    return 2 * portable_sigmoid(2 * x) - 1;
}

double portable_sigmoid(double x) {
    return 1 / (1 + portable_exp(-x));
}
