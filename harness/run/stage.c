#include "run/stage.h"

#include "base/memory.h"
#include "run/area.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void list_add_once(json_t *list, const char *text) {
    size_t i;
    const json_t *item;
    json_array_foreach(list, i, item) {
        if (strcmp(json_string_value(item), text) == 0)
            return;
    }
    if (*text)
        json_array_append_new(list, json_string(text));
}

json_t *list_join(json_t *list, const char *separator) {
    char *text = NULL;
    size_t size, i;
    FILE *stream = open_memstream(&text, &size);
    const json_t *item;
    json_t *joined = NULL;
    if (stream) {
        json_array_foreach(list, i, item)
            fprintf(stream, "%s%s", i ? separator : "", json_string_value(item));
        joined = fclose(stream) == 0 ? json_string(text) : NULL;
    }
    free(text);
    json_decref(list);
    return joined;
}

/* A job's start, or with negative numbers its end. */
struct event {
    double time, bytes;
    int jobs;
};

static int by_time(const void *a, const void *b) {
    const struct event *x = a, *y = b;
    return x->time != y->time ? (x->time > y->time) - (x->time < y->time) : x->jobs - y->jobs;
}

static void sweep(struct event *events, size_t count, double *seconds, double *peak) {
    qsort(events, count, sizeof *events, by_time);
    double bytes = 0;
    int running = 0;
    for (size_t i = 0; i < count; i++) {
        if (running > 0)
            *seconds += events[i].time - events[i - 1].time;
        running += events[i].jobs;
        bytes += events[i].bytes;
        *peak = fmax(*peak, bytes);
    }
}

json_t *stage_summary(const json_t *batch, struct error *error) {
    const json_t *jobs = json_object_get(batch, "jobs"), *job;
    size_t i, count = 0;
    struct event *events = allocate(2 * json_array_size(jobs), sizeof *events, error);
    if (!events)
        return NULL;
    json_t *tiers = json_array(), *placements = json_array(), *seen = json_object();
    double job_seconds = 0, seconds = 0, peak = 0;
    bool resumed = false;
    json_array_foreach(jobs, i, job) {
        if (json_object_get(seen, member_text(job, "key")))
            continue; /* Equal jobs ran once. */
        json_object_set_new(seen, member_text(job, "key"), json_true());
        double start = member_number(job, "started"), time = member_number(job, "seconds");
        double bytes = member_number(job, "peak_bytes");
        events[count++] = (struct event){start, bytes, 1};
        events[count++] = (struct event){start + time, -bytes, -1};
        job_seconds += time;
        resumed |= json_is_true(json_object_get(job, "resumed"));
        list_add_once(tiers, member_text(job, "isa"));
        list_add_once(placements, member_text(job, "placement"));
    }
    sweep(events, count, &seconds, &peak);
    free(events);
    json_decref(seen);
    return json_pack("{ss sI so so sf sf sI sb}", "name", member_text(batch, "stage"), "jobs",
                     (json_int_t)json_array_size(jobs), "isa", list_join(tiers, ", "), "placement",
                     list_join(placements, ", "), "seconds", seconds, "job_seconds", job_seconds,
                     "peak_bytes", (json_int_t)peak, "resumed", resumed);
}
