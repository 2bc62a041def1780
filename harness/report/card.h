/* The reproducibility card: nine points about a run, and the record from which it is replayed.
 * It names no host, user or path. docs/running.md gives its members. */
#ifndef HDLAB_REPORT_CARD_H
#define HDLAB_REPORT_CARD_H

#include "base/error.h"

#include <jansson.h>

/* Draws up the card of a run's folder from the ledger of its jobs and its script's notes. */
json_t *card_compose(const char *run, struct error *error);

/* Reads a card, given its file or its run's folder. */
json_t *card_load(const char *path, struct error *error);

/* What differs between a run and its replay: {"compared", "identical", "same_code",
 * "differences": [{"output", "cause"}]}. */
json_t *card_compare(const json_t *recorded, const json_t *replayed);

#endif
