# harness/hdc/similarity.c
# A tie goes to the last class, not the first.
s/ranks\[c\] > highest/ranks[c] >= highest/
