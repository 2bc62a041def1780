#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(char *) open_temporaries[16];

static void replace_temporary(char *before, char *after) {
    for (size_t i = 0; i < COUNT_OF(open_temporaries); i++) {
        char *expected = before;
        if (atomic_compare_exchange_strong(&open_temporaries[i], &expected, after))
            return;
    }
}

void output_discard_all(void) {
    for (size_t i = 0; i < COUNT_OF(open_temporaries); i++) {
        char *path = atomic_load(&open_temporaries[i]);
        if (path)
            unlink(path);
    }
}

char *file_read(const char *path, size_t *size, struct error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *data = NULL;
    size_t used = 0, capacity = 0;
    bool ok;
    while ((ok = grow(&data, &capacity, used + (1 << 16), 1, error)) && !feof(stream)) {
        used += fread(data + used, 1, capacity - used, stream);
        if (ferror(stream)) {
            ok = FAIL(error, "%s: %s", path, strerror(errno));
            break;
        }
    }
    fclose(stream);
    if (!ok) {
        free(data);
        return NULL;
    }
    data[used] = '\0';
    if (size)
        *size = used;
    return data;
}

/* `earlier` describes the file that will be replaced, whose permissions are kept, or is NULL. */
static FILE *open_temporary(struct output *output, const struct stat *earlier) {
    static atomic_uint serial;
    int descriptor;
    do {
        struct error ignored;
        free(output->temporary);
        output->temporary = format_string(&ignored, "%s.%ld-%u.partial", output->path,
                                          (long)getpid(), atomic_fetch_add(&serial, 1));
        if (!output->temporary)
            return NULL;
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return NULL;
    replace_temporary(NULL, output->temporary);
    if (earlier)
        fchmod(descriptor, earlier->st_mode & 0777);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

bool output_open(struct output *output, const char *path, struct error *error) {
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    bool direct = exists && !S_ISREG(earlier.st_mode);
    /* A symbolic link stays one: its target is what gets replaced. */
    *output = (struct output){.path = exists && !direct ? realpath(path, NULL) : strdup(path)};
    if (output->path)
        output->stream =
            direct ? fopen(path, "wb") : open_temporary(output, exists ? &earlier : NULL);
    if (output->stream)
        return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    output_discard(output);
    return false;
}

bool output_commit(struct output *output, struct error *error) {
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!output->temporary || fsync(fileno(output->stream)) == 0);
    if (ok) {
        ok = fclose(output->stream) == 0 &&
             (!output->temporary || rename(output->temporary, output->path) == 0);
        output->stream = NULL;
    }
    if (!ok)
        error_set(error, "cannot write %s: %s", output->path, strerror(errno));
    output_discard(output);
    return ok;
}

void output_discard(struct output *output) {
    if (output->stream)
        fclose(output->stream);
    if (output->temporary) {
        unlink(output->temporary);
        replace_temporary(output->temporary, NULL);
    }
    free(output->temporary);
    free(output->path);
    *output = (struct output){0};
}

bool file_write(const char *path, const void *data, size_t size, struct error *error) {
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    fwrite(data, 1, size, output.stream);
    return output_commit(&output, error);
}

bool file_check_writable(const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* Opening and closing a pipe would end its reader. */
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}
