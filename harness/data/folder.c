#include "data/folder.h"

#include "base/memory.h"
#include "data/classes.h"
#include "data/lines.h"
#include "data/tokens.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct listing {
    struct class_file {
        char *label, *path;
    } * files;
    size_t count, capacity;
    size_t bytes;   /* of those files together */
    size_t folders; /* within this one */
};

/* The length of LABEL in LABEL.txt or LABEL.txt.gz; 0 for any other name. */
static size_t label_length(const char *name) {
    static const char *const endings[] = {".txt", ".txt.gz"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length > ending && strcasecmp(name + length - ending, endings[i]) == 0)
            return length - ending;
    }
    return 0;
}

static bool list_entry(const char *folder, const char *name, struct listing *listing,
                       struct omissions *left_out, struct error *error) {
    if (!grow(&listing->files, &listing->capacity, listing->count + 1, sizeof *listing->files,
              error))
        return false;
    char *path =
        format_string(error, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    if (!path)
        return false;
    struct stat status = {0};
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_folder || label_length(name) == 0) {
        listing->folders += is_folder;
        left_out->other_files++;
        free(path);
        return true;
    }
    char *label = text_normalise(name, label_length(name), TOKENS_CHARS, error);
    listing->files[listing->count++] = (struct class_file){label, path};
    listing->bytes += (size_t)status.st_size;
    if (!label)
        return FAIL_WITHIN(error, "%s: the file's name", path);
    return *label || FAIL(error, "%s: the file's name gives no label", path);
}

static int by_label(const void *left, const void *right) {
    const struct class_file *a = left, *b = right;
    return strcmp(a->label, b->label);
}

static bool list_folder(const char *path, struct listing *listing, struct omissions *left_out,
                        struct error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return FAIL(error, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            ok = list_entry(path, entry->d_name, listing, left_out, error);
    }
    closedir(folder);
    if (!ok)
        return false;
    if (listing->count == 0)
        return FAIL(error, "%s: there is no file LABEL.txt, with a class's samples, in it%s", path,
                    listing->folders ? "; the folders within it are not read" : "");
    qsort(listing->files, listing->count, sizeof *listing->files, by_label);
    for (struct class_file *file = listing->files + 1; file < listing->files + listing->count;
         file++) {
        if (by_label(file - 1, file) == 0)
            return FAIL(error, "%s and %s are files of the same class", file[-1].path, file->path);
    }
    return true;
}

static bool read_class(const char *path, uint32_t label, struct corpus *corpus,
                       struct error *error) {
    struct lines lines;
    if (!lines_open(&lines, path, error))
        return false;
    struct span line;
    enum reading reading;
    while ((reading = lines_next(&lines, true, &line, error)) == READ_DONE) {
        if (!corpus_append_text(corpus, line.text, line.size, label, error)) {
            lines_blame(&lines, lines.number, error);
            break;
        }
    }
    lines_close(&lines);
    return reading == READ_END;
}

bool folder_read(const char *path, struct corpus *corpus, struct omissions *left_out,
                 struct error *error) {
    struct listing listing = {0};
    struct class_index index = {0};
    bool ok = list_folder(path, &listing, left_out, error);
    if (ok) /* A line may gain two spaces for its ending. */
        corpus_expect(corpus, listing.bytes + listing.bytes / 16);
    for (size_t i = 0; ok && i < listing.count; i++) {
        const struct class_file *file = &listing.files[i];
        size_t before = corpus->count;
        uint32_t label;
        ok = class_index_add(&index, file->label, strlen(file->label), &label, error) &&
             read_class(file->path, label, corpus, error);
        left_out->empty_files += corpus->count == before;
    }
    ok = ok && (class_index_apply(&index, &corpus, 1, error) || FAIL_WITHIN(error, "%s", path));
    for (size_t i = 0; i < listing.count; i++) {
        free(listing.files[i].label);
        free(listing.files[i].path);
    }
    free(listing.files);
    class_index_free(&index);
    return ok;
}
