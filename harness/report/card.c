#include "report/card.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/version.h"
#include "run/area.h"
#include "run/code.h"
#include "run/jobs.h"
#include "run/stage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CARD_VERSION = 1, MAX_SEEDS_LISTED = 32 };
static const char card_format[] = "hdlab-card";

/* The notes are pairs of words: a topic and a text. Returns the texts, listed by topic. */
static json_t *read_notes(const char *area, struct error *error) {
    char *path = format_string(error, "%s/notes", area);
    size_t size;
    char *text = path ? file_read(path, &size, error) : NULL;
    free(path);
    if (!text)
        return NULL;
    json_t *notes = json_object();
    struct words words = {text, text + size};
    for (const char *topic, *note; (topic = words_take(&words)) && (note = words_take(&words));) {
        if (!json_object_get(notes, topic))
            json_object_set_new(notes, topic, json_array());
        list_add_once(json_object_get(notes, topic), note);
    }
    free(text);
    return notes;
}

static json_t *noted(const json_t *notes, const char *topic) {
    const json_t *list = json_object_get(notes, topic);
    return list ? json_deep_copy(list) : json_array();
}

static void add_once(json_t *list, json_t *text) {
    if (text)
        list_add_once(list, json_string_value(text));
    json_decref(text);
}

static size_t machine_number(json_t *machines, json_t *machine) {
    size_t i = 0;
    while (i < json_array_size(machines) && !json_equal(json_array_get(machines, i), machine))
        i++;
    if (i == json_array_size(machines))
        json_array_append(machines, machine);
    return i;
}

static bool add_batch(json_t *card, const json_t *batch, struct error *error) {
    json_t *summary = stage_summary(batch, error), *job;
    if (!summary)
        return false;
    json_array_append_new(json_object_get(card, "stages"), summary);
    size_t i;
    json_array_foreach(json_object_get(batch, "jobs"), i, job) {
        size_t machine =
            machine_number(json_object_get(card, "machines"), json_object_get(job, "machine"));
        json_object_set_new(job, "machine", json_integer((json_int_t)machine));
        const char *const internal[] = {"version", "key", "sha256", "started"};
        for (size_t k = 0; k < COUNT_OF(internal); k++)
            json_object_del(job, internal[k]);
        json_array_append(json_object_get(card, "jobs"), job);
    }
    return true;
}

static json_t *data_checksums(const json_t *card) {
    json_t *list = json_array(), *job, *digest;
    const char *name;
    size_t i;
    json_array_foreach(json_object_get(card, "jobs"), i, job) {
        json_object_foreach(json_object_get(job, "data"), name, digest)
            add_once(list, json_sprintf("%s: SHA-256 %s", name, json_string_value(digest)));
    }
    return list;
}

static json_t *hardware(const json_t *card) {
    json_t *list = json_array(), *machine;
    size_t i;
    json_array_foreach(json_object_get(card, "machines"), i, machine) {
        const json_t *cpu = json_object_get(machine, "cpu");
        add_once(list,
                 json_sprintf("%s (%s), %.0f threads, %.1f GiB, %s", member_text(cpu, "model"),
                              member_text(cpu, "architecture"), member_number(machine, "threads"),
                              member_number(machine, "memory") / (1 << 30),
                              member_text(machine, "system")));
    }
    return list;
}

static json_t *dependencies(const json_t *card, const json_t *notes) {
    json_t *list = noted(notes, "dependency"), *machine, *version;
    const char *name;
    size_t i;
    json_array_foreach(json_object_get(card, "machines"), i, machine) {
        list_add_once(list, member_text(json_object_get(machine, "build"), "compiler"));
        json_object_foreach(json_object_get(machine, "libraries"), name, version) {
            if (json_is_string(version))
                add_once(list, json_sprintf("%s %s", name, json_string_value(version)));
        }
    }
    return list;
}

static json_t *seeds_given(const json_t *card) {
    json_t *seeds = json_array(), *job, *word;
    size_t i, k;
    json_array_foreach(json_object_get(card, "jobs"), i, job) {
        const json_t *command = json_object_get(job, "command");
        json_array_foreach(command, k, word) {
            const char *next = json_string_value(json_array_get(command, k + 1));
            if (next && strcmp(json_string_value(word), "--seed") == 0)
                list_add_once(seeds, json_array_size(seeds) < MAX_SEEDS_LISTED ? next : "...");
        }
    }
    return list_join(seeds, ", ");
}

static json_t *settings(const json_t *card, const json_t *notes) {
    json_t *list = json_array(), *words = noted(notes, "script"), *seeds = seeds_given(card);
    json_array_extend(words, json_object_get(notes, "argument"));
    add_once(list, list_join(words, " "));
    json_array_extend(list, json_object_get(notes, "settings"));
    json_array_extend(list, json_object_get(notes, "override"));
    if (json_string_length(seeds))
        add_once(list, json_sprintf("seeds given to the jobs: %s", json_string_value(seeds)));
    json_decref(seeds);
    return list;
}

static json_t *code(void) {
    const char *state = build_facts.modified ? ", modified" : ", not modified";
    bool known = strcmp(build_facts.commit, "unknown") != 0;
    return json_pack("[o o]",
                     json_sprintf("hdlab %s, commit %s%s", build_facts.version, build_facts.commit,
                                  known ? state : ""),
                     json_sprintf("SHA-256 of the sources %s", source_digest));
}

static void add_point(json_t *card, const char *name, json_t *list) {
    if (json_array_size(list) == 0)
        list_add_once(list, "not given");
    json_array_append_new(json_object_get(card, "points"),
                          json_pack("{ss so}", "name", name, "value", list_join(list, "; ")));
}

static void add_points(json_t *card, const json_t *notes) {
    add_point(card, "Research type", noted(notes, "research"));
    add_point(card, "Affiliation", noted(notes, "affiliation"));
    add_point(card, "Method", noted(notes, "method"));
    add_point(card, "Code", code());
    add_point(card, "Data", data_checksums(card));
    add_point(card, "Splits", noted(notes, "splits"));
    add_point(card, "Hardware", hardware(card));
    add_point(card, "Dependencies", dependencies(card, notes));
    add_point(card, "Settings", settings(card, notes));
}

static json_t *compose(const json_t *ledger, const json_t *notes, struct error *error) {
    json_t *card = json_pack(
        "{ss si s[] so so ss s[] s[] s[]}", "format", card_format, "version", CARD_VERSION,
        "points", "script", list_join(noted(notes, "script"), ""), "arguments",
        noted(notes, "argument"), "source", source_digest, "stages", "machines", "jobs");
    size_t i;
    const json_t *batch;
    json_array_foreach(ledger, i, batch) {
        if (!add_batch(card, batch, error)) {
            json_decref(card);
            return NULL;
        }
    }
    add_points(card, notes);
    if (json_object_get(notes, "override"))
        json_object_set_new(card, "overrides", list_join(noted(notes, "override"), "; "));
    return card;
}

json_t *card_compose(const char *run, struct error *error) {
    char *area = format_string(error, "%s/.work", run);
    json_t *notes = area ? read_notes(area, error) : NULL;
    json_t *ledger = notes ? ledger_read(area, error) : NULL;
    json_t *card = ledger ? compose(ledger, notes, error) : NULL;
    json_decref(ledger);
    json_decref(notes);
    free(area);
    return card;
}

json_t *card_load(const char *path, struct error *error) {
    struct stat status;
    bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    char *file = format_string(error, "%s%s", path, folder ? "/card.json" : "");
    json_t *card = file ? value_read(file, error) : NULL;
    bool ok = card != NULL;
    if (ok && strcmp(member_text(card, "format"), card_format) != 0)
        ok = FAIL(error, "%s is not the card of a run", file);
    if (ok && member_number(card, "version") != CARD_VERSION)
        ok = FAIL(error, "%s is a card of version %g; this hdlab reads version %d", file,
                  member_number(card, "version"), CARD_VERSION);
    free(file);
    if (ok)
        return card;
    json_decref(card);
    return NULL;
}

/* Benchmarks have no result that could be the same twice. */
static json_t *repeatable_jobs(const json_t *card) {
    json_t *jobs = json_object(), *job;
    size_t i;
    json_array_foreach(json_object_get(card, "jobs"), i, job) {
        if (json_object_get(job, "result"))
            json_object_set(jobs, member_text(job, "output"), job);
    }
    return jobs;
}

static bool agree(const json_t *a, const json_t *b, const char *member) {
    return json_equal(json_object_get(a, member), json_object_get(b, member));
}

static const char *difference(const json_t *recorded, const json_t *replayed) {
    if (!recorded || !replayed)
        return recorded ? "the replay did not make it" : "only the replay made it";
    if (!agree(recorded, replayed, "data"))
        return "the data differ";
    if (!agree(recorded, replayed, "command"))
        return "the command differs";
    return agree(recorded, replayed, "result") ? NULL : "the result differs";
}

json_t *card_compare(const json_t *recorded, const json_t *replayed) {
    json_t *before = repeatable_jobs(recorded), *after = repeatable_jobs(replayed);
    json_t *all = json_copy(before), *differences = json_array(), *job;
    json_object_update_missing(all, after);
    const char *output;
    json_object_foreach(all, output, job) {
        const char *cause =
            difference(json_object_get(before, output), json_object_get(after, output));
        if (cause)
            json_array_append_new(differences,
                                  json_pack("{ss ss}", "output", output, "cause", cause));
    }
    size_t compared = json_object_size(all);
    json_decref(all);
    json_decref(before);
    json_decref(after);
    return json_pack("{sI sb sb so}", "compared", (json_int_t)compared, "identical",
                     compared > 0 && json_array_size(differences) == 0, "same_code",
                     agree(recorded, replayed, "source"), "differences", differences);
}
