#include "base/progress.h"

#include "base/compute.h"

#include <stdio.h>
#include <unistd.h>

struct progress progress_start(const char *what, double total, bool quiet) {
    double now = clock_seconds();
    return (struct progress){what, quiet, isatty(STDERR_FILENO), false, total, now, now + 1};
}

void progress_update(struct progress *progress, double done, const char *note) {
    double now = clock_seconds();
    if (progress->quiet || done <= 0 || now < progress->next_report)
        return;
    /* A terminal's line is rewritten in place; a log gets a new line, so it gets fewer. */
    progress->next_report = now + (progress->terminal ? 0.25 : 15);
    progress->shown = true;
    long left = (long)((now - progress->start) * (progress->total - done) / done + 0.5);
    fprintf(stderr, "%s%s: %.0f of %.0f, about %ld:%02ld left%s%s%s",
            progress->terminal ? "\r" : "", progress->what, done, progress->total, left / 60,
            left % 60, note ? ", " : "", note ? note : "", progress->terminal ? "\033[K" : "\n");
}

void progress_end(struct progress *progress) {
    if (progress->shown && progress->terminal)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
