/* Elementary functions that give the same bits on every machine, which the C library's do not.
 * They use only operations that IEEE 754 rounds correctly. Arguments are finite. */
#ifndef HDLAB_SEARCH_ELEMENTARY_H
#define HDLAB_SEARCH_ELEMENTARY_H

/* Takes arguments beyond +-700 as +-700, so the result is always a normal number. */
double portable_exp(double x);

/* Of a positive number. */
double portable_log(double x);

/* These two are accurate to about 1e-16 absolutely, not relatively. */
double portable_tanh(double x);
double portable_sigmoid(double x);

#endif
