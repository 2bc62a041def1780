#include "search/episode_log.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT "hdlab-search-log"
enum { VERSION = 1 };

json_t *trial_scores_json(const struct trial *trial) {
    json_t *scores = json_array();
    for (size_t s = 0; s < SEED_COUNT; s++)
        json_array_append_new(scores, json_real(trial->scores[s]));
    return scores;
}

/* The program is known by its bytes, since a commit says nothing of an edited tree. */
static bool make_header(struct episode_log *log, json_t *identity, struct error *error) {
    size_t size;
    char *path = path_of_program(error);
    char *program = path ? file_read(path, &size, error) : NULL;
    free(path);
    if (!program)
        return false;
    log->header = json_pack("{ss si ss}", "format", FORMAT, "version", VERSION, "program",
                            digest_of(program, size).hex);
    free(program);
    return json_object_update(log->header, identity) == 0 || FAIL(error, "out of memory");
}

static bool read_episode(struct episode_log *log, json_t *line, struct error *error) {
    struct trial trial;
    json_int_t number;
    const char *arch;
    double reward, *scores = trial.scores;
    _Static_assert(SEED_COUNT == 5, "the format below lists the scores");
    if (json_unpack(line, "{sI ss sF s[FFFFF!] sF}", "episode", &number, "arch", &arch, "reward",
                    &reward, "scores", scores, scores + 1, scores + 2, scores + 3, scores + 4,
                    "seconds", &trial.seconds) != 0)
        return FAIL(error, "this is not an episode");
    if (number != (json_int_t)log->count + 1)
        return FAIL(error, "episode %zu should come here", log->count + 1);
    if (reward != trial_reward(&trial))
        return FAIL(error, "the reward is not the mean of the scores");
    if (!arch_parse(arch, &trial.arch, error) ||
        !grow(&log->episodes, &log->capacity, log->count + 1, sizeof trial, error))
        return false;
    log->episodes[log->count++] = trial;
    return true;
}

static bool read_line(struct episode_log *log, const char *text, size_t size, struct error *error) {
    json_error_t problem;
    json_t *line = json_loadb(text, size, 0, &problem);
    if (!line)
        return FAIL(error, "%s", problem.text);
    bool ok = true;
    if (json_object_get(line, "format")) {
        log->under_header = json_equal(line, log->header);
        log->has_others |= !log->under_header;
    } else if (log->under_header) {
        ok = read_episode(log, line, error);
    }
    json_decref(line);
    return ok;
}

static bool read_lines(struct episode_log *log, struct error *error) {
    static const char start[] = "{\"format\":\"" FORMAT "\"";
    char first[sizeof start];
    rewind(log->stream);
    if (memcmp(first, start, fread(first, 1, strlen(start), log->stream)) != 0)
        return FAIL(error, "%s is not a search's log; give the log another name", log->path);
    rewind(log->stream);

    char *text = NULL;
    size_t capacity = 0, number = 0;
    off_t whole_lines = 0;
    bool ok = true;
    for (ssize_t size;
         ok && (size = getline(&text, &capacity, log->stream)) > 0 && text[size - 1] == '\n';) {
        number++;
        whole_lines += size;
        ok = strspn(text, " \t\r\n") == (size_t)size || read_line(log, text, (size_t)size, error);
    }
    free(text);
    if (!ok)
        return FAIL_WITHIN(error, "%s, line %zu: the log is damaged (remove it to start again)",
                           log->path, number);
    if (ferror(log->stream) || ftruncate(fileno(log->stream), whole_lines) != 0 ||
        fseek(log->stream, 0, SEEK_END) != 0)
        return FAIL(error, "%s: %s", log->path, strerror(errno));
    return true;
}

bool episode_log_open(struct episode_log *log, const char *path, json_t *identity,
                      struct error *error) {
    *log = (struct episode_log){.path = path};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, "%s cannot be a log: it is not a regular file", path);
    log->stream = fopen(path, "a+b");
    if (!log->stream)
        return FAIL(error, "cannot write %s: %s", path, strerror(errno));
    /* Some network file systems have no locks; that is no reason to refuse them. */
    if (flock(fileno(log->stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(error, "another search is writing %s", path);
    return make_header(log, identity, error) && read_lines(log, error);
}

void episode_log_close(struct episode_log *log) {
    if (log->stream)
        fclose(log->stream);
    json_decref(log->header);
    free(log->episodes);
    *log = (struct episode_log){0};
}

static bool write_line(struct episode_log *log, const json_t *line, struct error *error) {
    if (json_dumpf(line, log->stream, JSON_COMPACT | JSON_REAL_PRECISION(17)) != 0 ||
        fputc('\n', log->stream) == EOF || fflush(log->stream) != 0)
        return FAIL(error, "cannot write %s: %s", log->path, strerror(errno));
    return true;
}

bool episode_log_write(struct episode_log *log, size_t number, const struct arch *arch,
                       const struct trial *trial, struct error *error) {
    if (!log->under_header && !write_line(log, log->header, error))
        return false;
    log->under_header = true;
    json_t *line = json_pack("{sI ss sf so sf}", "episode", (json_int_t)number, "arch",
                             arch_format(arch).text, "reward", trial_reward(trial), "scores",
                             trial_scores_json(trial), "seconds", trial->seconds);
    bool ok = write_line(log, line, error);
    json_decref(line);
    return ok;
}
