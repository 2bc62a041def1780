/* A baseline that learns nothing and knows no chemistry: it looks at how a SMILES is spelled. */
#ifndef HDLAB_SEARCH_NOTATION_H
#define HDLAB_SEARCH_NOTATION_H

#include "data/split.h"

#include <jansson.h>

/* 0 if some atom is in lower case, as aromatic atoms may be; else 1 if there is a "C=C", as in
 * Kekulé's spelling of the same rings; else 0.5. */
double notation_score(const uint32_t *smiles, size_t length);

/* Returns the rule's result (search/result.h). The data must have two classes. */
json_t *notation_run(const struct split *split, struct error *error);

#endif
