/* A search space: the values that each key of an architecture may take. */
#ifndef HDLAB_SEARCH_SPACE_H
#define HDLAB_SEARCH_SPACE_H

#include "hdc/arch.h"

enum { MAX_CHOICES = 128 };

/* Ascending and distinct, so that the order in which a user lists them changes nothing. */
struct choices {
    size_t count;
    uint32_t values[MAX_CHOICES];
};

struct space {
    const char *name; /* of the standard space that it was made from */
    struct choices keys[ARCH_KEYS];
};

/* A point of a space: for each key, the place of its value among the choices. */
struct point {
    uint8_t picks[ARCH_KEYS];
};

/* A space as users state it. Each text may be NULL. */
struct space_request {
    const char *name;    /* "paper" (the default) or "extended" */
    const char *arch;    /* narrows every key to this architecture's value */
    const char *choices; /* then sets the keys that it names: "dim=1000..5000,op=mult/xor" */
};

bool space_make(const struct space_request *request, struct space *space, struct error *error);

uint64_t space_size(const struct space *space);

/* The points are numbered from 0, with the last key changing fastest. */
struct point space_point(const struct space *space, uint64_t number);
struct arch space_arch(const struct space *space, const struct point *point);

/* The space in the form of `choices`, to be released with free(). */
char *space_format(const struct space *space, struct error *error);

#endif
