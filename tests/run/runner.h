/* Drives the job runner through tests/run/driver.sh. */
#ifndef HDLAB_TESTS_RUN_RUNNER_H
#define HDLAB_TESTS_RUN_RUNNER_H

#include "support/testing.h"

/* The shell command that runs the jobs last declared. */
#define DRIVER "JOBS=$(cat jobs) \"$ROOT/tests/run/driver.sh\""

/* Waits, for at most a minute, until a shell condition holds. */
#define AWAIT(condition) "for i in $(seq 1200); do " condition " && break; sleep 0.05; done; "

void declare(const char *jobs);
struct outcome drive(const char *options);

/* Runs the jobs, which must succeed, and returns jobs_that_ran(). */
const char *drive_ok(const char *options);

/* The sorted names of the counted jobs that have run since the last call, each with a space. */
const char *jobs_that_ran(void);

/* A cmocka set-up: no run's folder, and no job has run. */
int start_afresh(void **state);

#endif
