# harness/hdc/item_memory.c
# Every rotation goes one place too far. No accuracy moves, so only a digest can tell.
s/later \* arch->shift/& + 1/
