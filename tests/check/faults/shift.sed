# harness/hdc/item_memory.c
# The step between a gram's rotations is one too many.
s/later \* arch->shift/later * (arch->shift + 1)/
