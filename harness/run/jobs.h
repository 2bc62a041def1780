/* The steps of the job runner that scripts/jobs.sh strings together around GNU Parallel. Each works
 * in the current folder, a work area (see area.h). */
#ifndef HDLAB_RUN_JOBS_H
#define HDLAB_RUN_JOBS_H

#include "base/compute.h"
#include "base/progress.h"

#include <jansson.h>
#include <stdio.h>

/* Turns declarations into the current batch. Each is a count of words and then those words, every
 * one ended by a NUL: OUTPUT [OPTION...] -- COMMAND... `conditions` joins every job's key. */
bool jobs_plan(const char *declarations, size_t size, const char *conditions, struct error *error);

/* Prints a line for each job of the batch that has no result yet:
 * HOST (or "any") WIDE (0 or 1) NEEDS (MiB) KEY INPUT-DIGEST... */
bool jobs_print_pending(FILE *stream, struct error *error);

/* A job's part of the host. */
struct share {
    struct compute compute;
    const char *placement; /* to which this process is already bound, or NULL */
    const char *program;   /* what the command `hdlab` runs */
    bool quiet;
};

/* Runs a job, unless it has a result, and returns the result. If the job fails, that holds just
 * its key and a "failure". */
json_t *jobs_run(const char *key, const struct share *share);

/* Stores the results that arrive on a stream, one a line, and counts the failed jobs. Lines that
 * a lost connection cut short are dropped. Each failure is told to `log`. */
bool jobs_collect(FILE *stream, FILE *log, struct progress *progress, size_t *failures,
                  struct error *error);

/* Writes the finished batch's outputs into the run's folder, and enters it in the ledger. */
bool jobs_publish(const char *stage, struct error *error);

/* Removes every published output, and the ledger. The results stay. */
bool jobs_withdraw(struct error *error);

/* The batches that an area has published, each with "stage" and "jobs". */
json_t *ledger_read(const char *area, struct error *error);

#endif
