# harness/hdc/associative_memory.c
# A sum at its midpoint is stored as a one.
s/floor_half(vector->twice_midpoint/& - 1/
