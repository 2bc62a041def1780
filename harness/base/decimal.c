#include "base/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 17 };

/* The 17 digits that follow "0." and `zeros` zeros, rounded half to even. With the value m * 2^e
 * and p = 17 + zeros, they are m * 5^p * 2^(e + p). As m < 2^53 and 5^p < 2^47, 128 bits hold that
 * product. No double is so near below a power of ten that rounding would carry into an 18th digit.
 */
static uint64_t leading_digits(double magnitude, int zeros) {
    static const uint64_t five_to_p[] = {762939453125, 3814697265625, 19073486328125,
                                         95367431640625};
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    uint64_t hidden_bit = (uint64_t)1 << 52, m = (bits & (hidden_bit - 1)) | hidden_bit;
    int e = (int)(bits >> 52) - 1075, shift = -(e + DIGITS + zeros);
    unsigned __int128 product = (unsigned __int128)m * five_to_p[zeros];
    uint64_t half = (uint64_t)1 << (shift - 1), odd = (uint64_t)(product >> shift) & 1;
    return (uint64_t)((product + half - 1 + odd) >> shift);
}

char *decimal_write(char *out, double value) {
    double magnitude = fabs(value);
    if (!(magnitude >= 1e-4 && magnitude < 1))
        return out + snprintf(out, DECIMAL_ROOM, "%.17g", value);
    /* Each of these constants is the first double above its power of ten. */
    int zeros = (magnitude < 1e-1) + (magnitude < 1e-2) + (magnitude < 1e-3);
    if (value < 0)
        *out++ = '-';
    memset(out, '0', sizeof "0.000");
    out[1] = '.';
    out += 2 + zeros;
    uint64_t digits = leading_digits(magnitude, zeros);
    for (int i = DIGITS - 1; i >= 0; i--, digits /= 10)
        out[i] = (char)('0' + digits % 10);
    char *end = out + DIGITS;
    while (end[-1] == '0')
        end--;
    return end;
}
