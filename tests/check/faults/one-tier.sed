# harness/hdc/item_memory.c
# Only the scalar tier rotates one place too far.
s/later \* arch->shift/& + (items->compute.kernels == \&scalar_kernels)/
