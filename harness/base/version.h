/* How this binary was built. */
#ifndef HDLAB_BASE_VERSION_H
#define HDLAB_BASE_VERSION_H

#include <stdbool.h>

struct build_facts {
    const char *version;
    const char *commit; /* or "unknown" */
    bool modified;      /* the tree differed from that commit */
    const char *compiler;
    const char *flags;
};

extern const struct build_facts build_facts;

#endif
