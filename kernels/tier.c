#include "kernels/reference.c"
