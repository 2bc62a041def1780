/* Elementary functions that give the same bits on every machine, which the C library's do not.
 * They use only operations that IEEE 754 rounds correctly. Arguments are finite. */
#ifndef HDLAB_BASE_ELEMENTARY_H
#define HDLAB_BASE_ELEMENTARY_H

/* Takes arguments beyond +-660 as +-660, so the result is always a normal number. */
double portable_exp(double x);

/* Of a positive number. */
double portable_log(double x);

/* x^y for x >= 0 and y > 0, if that is below e^660. */
double portable_power(double x, double y);

/* These two are accurate to about 1e-16 absolutely, not relatively. */
double portable_tanh(double x);
double portable_sigmoid(double x);

#endif
