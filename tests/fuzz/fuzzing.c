#include "fuzz/fuzzing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char parent[PATH_MAX / 2];

void fuzz_abort(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_parent(void) {
    nftw(parent, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void) {
    static char folder[sizeof parent + sizeof "/set"];
    if (!*folder) {
        const char *temporary = getenv("TMPDIR");
        snprintf(parent, sizeof parent, "%s/hdlab-fuzz-XXXXXX", temporary ? temporary : "/tmp");
        REQUIRE(mkdtemp(parent));
        atexit(remove_parent);
        snprintf(folder, sizeof folder, "%s/set", parent);
        REQUIRE(mkdir(folder, 0700) == 0);
    }
    return folder;
}

/* Not file_write(), whose wait for the disk would be nearly all of a run. Some file systems also
 * write a file out when it is truncated, so it is removed first. */
const char *fuzz_write(const char *name, const uint8_t *data, size_t size) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", fuzz_folder(), name);
    remove(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    REQUIRE(fwrite(data, 1, size, file) == size);
    REQUIRE(fclose(file) == 0);
    return path;
}

void fuzz_write_part(const char *name, const uint8_t **data, size_t *size) {
    const uint8_t *end = memchr(*data, '\f', *size);
    size_t length = end ? (size_t)(end - *data) : *size, taken = length + (end != NULL);
    fuzz_write(name, *data, length);
    *data += taken;
    *size -= taken;
}

void fuzz_check_samples(const struct corpus *corpus) {
    for (size_t i = 0; i < corpus->count; i++)
        REQUIRE(corpus->starts[i] < corpus->starts[i + 1]);
    for (size_t i = 0; i < corpus_token_count(corpus); i++)
        REQUIRE(corpus->tokens[i] >= ' ' && corpus->tokens[i] <= 0x10FFFF);
}

void fuzz_check_labels(const struct corpus *corpus) {
    for (size_t i = 0; i < corpus->count; i++)
        REQUIRE(corpus->labels[i] < corpus->class_count);
    for (size_t c = 0; c < corpus->class_count; c++) {
        REQUIRE(strcmp(c ? corpus->classes[c - 1] : "", corpus->classes[c]) < 0);
        REQUIRE(!strpbrk(corpus->classes[c], "\t\n\r\033\177"));
    }
}
