/* The time and memory of a batch of jobs, from the jobs' own records. So they are the same
 * whether the batch ran at one go or was resumed. */
#ifndef HDLAB_RUN_STAGE_H
#define HDLAB_RUN_STAGE_H

#include "base/error.h"

#include <jansson.h>

/* Sums up a batch of the ledger as an object of:
 *   name, jobs, isa, placement
 *   seconds        the time during which any of its jobs ran
 *   job_seconds    the sum of the jobs' times
 *   peak_bytes     the greatest sum of the peaks of jobs that ran at once: an upper bound
 *   resumed        some job was cut short and went on, so the times are too low */
json_t *stage_summary(const json_t *batch, struct error *error);

/* Appends the text to an array unless it is empty or already there. */
void list_add_once(json_t *list, const char *text);

/* An array's texts as one, or NULL if memory runs out. Releases the array. */
json_t *list_join(json_t *list, const char *separator);

#endif
