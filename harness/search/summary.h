/* What a search found, as `hdlab search` prints it. */
#ifndef HDLAB_SEARCH_SUMMARY_H
#define HDLAB_SEARCH_SUMMARY_H

#include "search/fit.h"
#include "search/search.h"
#include "search/task.h"

struct summary {
    const struct search_settings *settings;
    const struct task *task;
    const struct compute *compute;
    struct search search;
    size_t resumed; /* the episodes that came from the log */
    double seconds;
    bool trained, tested; /* whether `winner` has a model, and scores */
    size_t final_epochs;
    struct fit winner;
};

/* Whatever can differ between two runs of one search is in the member `timing`. */
json_t *summary_json(const struct summary *summary, struct error *error);
void summary_print(const struct summary *summary, FILE *stream);

#endif
