/* The inner loops of the walk kernels on graphs, as entries of the kernel list. */
#ifndef HDLAB_KERNELS_WALK_KERNELS_H
#define HDLAB_KERNELS_WALK_KERNELS_H

#define WALK_KERNEL_LIST(X)

#endif
