/* SplitMix64 in keyed streams: the only source of randomness in any result. */
#ifndef HDLAB_BASE_RANDOM_H
#define HDLAB_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Keys below STREAM_UNKNOWN_TOKEN are code points. */
enum {
    STREAM_UNKNOWN_TOKEN = 0x110000,
    STREAM_TRAINING_ORDER = 0x110001,
    STREAM_CLASS_SPLIT = 0x110002, /* plus the class's number */
};

struct random {
    uint64_t state;
};

static inline uint64_t random_mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static inline struct random random_stream(uint64_t seed, uint64_t key) {
    return (struct random){random_mix(random_mix(seed) + key)};
}

static inline uint64_t random_next(struct random *random) {
    random->state += 0x9E3779B97F4A7C15;
    return random_mix(random->state);
}

/* A number in 0 .. n-1. */
static inline uint32_t random_below(struct random *random, uint32_t n) {
    return (uint32_t)(((random_next(random) >> 32) * n) >> 32);
}

/* A number in [0, 1). */
static inline double random_unit(struct random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static inline void random_shuffle(struct random *random, uint32_t *items, size_t count) {
    for (size_t i = count; i > 1; i--) {
        uint32_t other = random_below(random, (uint32_t)i);
        uint32_t item = items[i - 1];
        items[i - 1] = items[other];
        items[other] = item;
    }
}

#endif
