/* An architecture: the paper's eight choices, and the keys of the extended space. */
#ifndef HDLAB_HDC_ARCH_H
#define HDLAB_HDC_ARCH_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_DIM = 1 << 20, MAX_GRAM = 16, MAX_SHIFT = (1 << 20) - 1 };

enum data_type { TYPE_BINARY, TYPE_BIPOLAR, TYPE_INT8, TYPE_INT16, TYPE_INT32, TYPE_INT64 };
enum binding { BIND_MULT, BIND_XOR, BIND_AND, BIND_OR };

struct arch {
    uint32_t dim, sparsity, gram;
    uint32_t base, encoded, resultant; /* enum data_type */
    uint32_t shift;
    uint32_t op; /* enum binding */
    /* The extended space. The defaults are the paper's behaviour. */
    uint32_t lengths; /* bundle the grams of this many lengths: gram, gram - 1, ... (default 1) */
    uint32_t margin;  /* also update when the lead is below this many thousandths (default 0) */
    uint32_t balance; /* 1: repeat the samples of smaller classes (default 0) */
    uint32_t average; /* 1: predict with the class sums added up over the epochs (default 0) */
};

/* The keys, in the order of the struct: the paper's first. */
enum { ARCH_PAPER_KEYS = 8, ARCH_KEYS = 12 };

struct arch_key {
    const char *name;
    size_t offset; /* in struct arch */
    uint32_t min, max;
    const char *const *words; /* the names of the values min .. max, or NULL for a number */
};

extern const struct arch_key arch_keys[ARCH_KEYS];
extern const struct arch arch_default;

uint32_t arch_get(const struct arch *arch, const struct arch_key *key);
void arch_set(struct arch *arch, const struct arch_key *key, uint32_t value);

/* For other parsers of keys and values. The texts need no NUL. Errors list what is valid. */
const struct arch_key *arch_find_key(const char *name, size_t length, struct error *error);
bool arch_parse_value(const struct arch_key *key, const char *text, size_t length, uint32_t *value,
                      struct error *error);

/* Reads "key=value,...". Keys left out keep their defaults. The first item may instead name a
 * preset: molehd, random-indexing or reec. */
bool arch_parse(const char *spec, struct arch *arch, struct error *error);

/* All of the paper's keys, then those extended keys that differ from their defaults. */
struct arch_text {
    char text[256];
};
struct arch_text arch_format(const struct arch *arch);

/* One representative of the architectures that give the same similarities as `arch`, when no
 * sample is longer than `longest` tokens, the training set has `samples`, and retraining stops by
 * `epochs`. Compare the results with memcmp(). */
struct arch arch_canonical(const struct arch *arch, size_t longest, size_t samples, size_t epochs);

static inline bool type_is_one_bit(uint32_t type) {
    return type <= TYPE_BIPOLAR;
}

/* The greatest magnitude that an integer type stores. */
static inline int64_t type_limit(uint32_t type) {
    return INT64_MAX >> (64 - (8 << (type - TYPE_INT8)));
}

/* There is no gram shorter than one token. */
static inline uint32_t arch_lengths(const struct arch *arch) {
    return arch->lengths < arch->gram ? arch->lengths : arch->gram;
}

/* The retraining margin, as a difference of similarities. */
static inline double arch_margin(const struct arch *arch) {
    return arch->margin / 1000.0;
}

static inline bool arch_uses_hamming(const struct arch *arch) {
    return type_is_one_bit(arch->encoded) && type_is_one_bit(arch->resultant);
}

#endif
