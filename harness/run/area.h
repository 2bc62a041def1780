/* The work area of a run: the folder RUN/.work, or its copy on another host.
 *
 *     batch.json         the jobs last planned: output, key and where each may run
 *     jobs/KEY.json      what a job is: all that its result depends on. KEY is the digest of it.
 *     inputs/DIGEST      an input, by content: a link here, a copy on another host
 *     private/KEY/       where a job runs; it stays if the job is cut short
 *     results/KEY.json   a finished job: its output, time, memory and machine
 *     ledger.json        each batch whose outputs are in the run's folder
 *
 * These functions work in the current folder, which must be the area. */
#ifndef HDLAB_RUN_AREA_H
#define HDLAB_RUN_AREA_H

#include "base/digest.h"
#include "base/json.h"

#include <jansson.h>

enum { AREA_VERSION = 1 };

struct area_path {
    char text[128];
};

bool area_is_key(const char *text);
struct area_path area_job(const char *key);
struct area_path area_input(const char *digest);
struct area_path area_private(const char *key);
struct area_path area_result(const char *key);

bool area_write(const char *path, const json_t *value, struct error *error);

/* Is this a finished job's result, with its output as the job wrote it? */
bool result_is_whole(const json_t *result);

/* The whole result of that job, or NULL if there is none. */
json_t *area_load_result(const char *key);

/* Words that lie end to end, each ended by a NUL: how the scripts hand over text of any kind. */
struct words {
    const char *next, *end;
};

/* The next word, or NULL after the last. */
const char *words_take(struct words *words);

/* The digest of a value, whatever the order of its members. */
struct digest digest_of_json(const json_t *value);

/* A member that is text, or "". */
const char *member_text(const json_t *object, const char *name);

/* A member that is a number, or 0. */
double member_number(const json_t *object, const char *name);

#endif
