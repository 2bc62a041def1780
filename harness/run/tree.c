#include "run/tree.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 16 };

static bool digest_at_depth(const char *path, int depth, struct digest *digest,
                            struct error *error);

static bool hash_file(const char *path, struct sha256_ctx *hash, struct error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, "%s: %s", path, strerror(errno));
    uint8_t block[1 << 16];
    while (!feof(stream) && !ferror(stream))
        sha256_update(hash, fread(block, 1, sizeof block, stream), block);
    bool ok = !ferror(stream) || FAIL(error, "%s: %s", path, strerror(errno));
    fclose(stream);
    return ok;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it.
static bool hash_folder(const char *path, int depth, struct sha256_ctx *hash, struct error *error) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_bytes);
    if (count < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *child = ok ? format_string(error, "%s/%s", path, name) : NULL;
        struct digest digest;
        ok = child && digest_at_depth(child, depth + 1, &digest, error);
        if (ok) {
            sha256_update(hash, sizeof digest.hex, (const uint8_t *)digest.hex);
            sha256_update(hash, strlen(name) + 1, (const uint8_t *)name);
        }
        free(child);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool digest_at_depth(const char *path, int depth, struct digest *digest,
                            struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return FAIL(error, "%s: jobs read their input many times, so it must be a file or a folder",
                    path);
    if (depth > MAX_DEPTH)
        return FAIL(error, "%s: folders are nested more than %d deep", path, MAX_DEPTH);
    struct sha256_ctx hash;
    sha256_init(&hash);
    bool ok = S_ISDIR(status.st_mode) ? hash_folder(path, depth, &hash, error)
                                      : hash_file(path, &hash, error);
    *digest = digest_finish(&hash);
    return ok;
}

bool tree_digest(const char *path, struct digest *digest, struct error *error) {
    return digest_at_depth(path, 0, digest, error);
}

bool tree_make_parents(const char *path, struct error *error) {
    char *copy = format_string(error, "%s", path);
    bool ok = copy != NULL;
    for (char *slash = copy; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(copy, 0777) != 0 && errno != EEXIST)
            ok = FAIL(error, "cannot make %s: %s", copy, strerror(errno));
        *slash = '/';
    }
    free(copy);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void tree_remove(const char *path) {
    nftw(path, remove_entry, MAX_DEPTH, FTW_DEPTH | FTW_PHYS);
}
