/* Progress and the time left, on standard error, for work that lasts more than a moment. */
#ifndef HDLAB_BASE_PROGRESS_H
#define HDLAB_BASE_PROGRESS_H

#include <stdbool.h>

struct progress {
    const char *what;
    bool quiet, terminal, shown;
    double total, start, next_report;
};

struct progress progress_start(const char *what, double total, bool quiet);

/* `done` is in the units of `total`. Call from one thread at a time. `note` may be NULL. */
void progress_update(struct progress *progress, double done, const char *note);
void progress_end(struct progress *progress);

#endif
