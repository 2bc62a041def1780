/* Times two builds in turns, so that a machine's drift falls on both alike. */
#ifndef HDLAB_REPORT_ALTERNATE_H
#define HDLAB_REPORT_ALTERNATE_H

#include "report/record.h"

struct alternation {
    char *programs[2]; /* two hdlab binaries */
    const char *filter;
    const char *tier; /* may be NULL */
    size_t rounds;
    bool quiet;
};

/* Each record gets one repetition for each round: the fastest of a few in a process of its own.
 * Call record_free() on both even if this fails. */
bool alternate(const struct alternation *alternation, struct record records[2],
               struct error *error);

#endif
