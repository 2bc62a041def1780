/* Holds a tier to the reference. */
#ifndef HDLAB_TESTS_KERNELS_TIER_CHECKS_H
#define HDLAB_TESTS_KERNELS_TIER_CHECKS_H

#include "kernels/kernels.h"

/* A cmocka test whose state is the tier's table. */
void check_tier(void **state);

#endif
