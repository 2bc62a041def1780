/* A search's episodes as JSON lines, from which an interrupted search resumes. A header line ties
 * the episodes below it to the program, the data and the settings. Episodes under any other header
 * are left alone: never reused, and never lost. */
#ifndef HDLAB_SEARCH_EPISODE_LOG_H
#define HDLAB_SEARCH_EPISODE_LOG_H

#include "search/trial.h"

#include <jansson.h>
#include <stdio.h>

struct episode_log {
    const char *path;
    FILE *stream;
    json_t *header;
    bool under_header;      /* the file's last header is this search's */
    bool has_others;        /* the file holds another search */
    struct trial *episodes; /* this search's, as the file held them when opened */
    size_t count, capacity;
};

/* Creates the file, or reads it and drops a torn last line. `identity` is an object of everything
 * but the program that the episodes depend on. Call episode_log_close() even if this fails. */
bool episode_log_open(struct episode_log *log, const char *path, json_t *identity,
                      struct error *error);
void episode_log_close(struct episode_log *log);

/* Episodes are numbered from 1. `arch` may be another name for the trial's architecture. */
bool episode_log_write(struct episode_log *log, size_t number, const struct arch *arch,
                       const struct trial *trial, struct error *error);

/* The trial's scores as an array. */
json_t *trial_scores_json(const struct trial *trial);

#endif
