#include "data/input.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    GZIP_FIRST = 0x1F,
    GZIP_SECOND = 0x8B,
    GZIP_WINDOW = 16 + MAX_WBITS,
    LONGEST_READ = 1 << 20
};

struct input {
    char *name;
    int descriptor;
    bool standard, ended;
    enum { UNDECIDED, PLAIN, GZIP } format;
    bool inside_member; /* a gzip file is a series of members, and must not end inside one */
    z_stream zlib;      /* its next_in and avail_in are what is left of `ahead`, in any format */
    unsigned char *ahead;
};

enum { AHEAD_SIZE = 1 << 16 };

struct input *input_open(const char *path, struct error *error) {
    struct input *input = allocate(1, sizeof *input, error);
    if (!input)
        return NULL;
    input->standard = !path || strcmp(path, "-") == 0;
    input->descriptor = input->standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0) {
        error_set(error, "%s: %s", path, strerror(errno));
    } else {
        input->name = format_string(error, "%s", input->standard ? "standard input" : path);
        input->zlib.next_in = input->ahead = allocate(AHEAD_SIZE, 1, error);
    }
    if (input->name && input->ahead)
        return input;
    input_close(input);
    return NULL;
}

void input_close(struct input *input) {
    if (!input)
        return;
    if (input->format == GZIP)
        inflateEnd(&input->zlib);
    if (!input->standard && input->descriptor >= 0)
        close(input->descriptor);
    free(input->ahead);
    free(input->name);
    free(input);
}

const char *input_name(const struct input *input) {
    return input->name;
}

static enum reading fail(const struct input *input, const char *cause, struct error *error) {
    error_set(error, "%s: %s", input->name, cause);
    return READ_FAILED;
}

static enum reading read_raw(struct input *input, bool wait, void *bytes, size_t room, size_t *size,
                             struct error *error) {
    struct pollfd watch = {.fd = input->descriptor, .events = POLLIN};
    /* A terminal reports its end only once. */
    while (!input->ended) {
        if (!wait && (poll(&watch, 1, 0) <= 0 || !(watch.revents & (POLLIN | POLLHUP))))
            return READ_LATER;
        ssize_t count = read(input->descriptor, bytes, room);
        if (count > 0) {
            *size = (size_t)count;
            return READ_DONE;
        }
        if (count == 0)
            input->ended = true;
        else if (errno == EAGAIN)
            poll(&watch, 1, wait ? -1 : 0);
        else if (errno != EINTR)
            return fail(input, strerror(errno), error);
    }
    return READ_END;
}

/* Adds to the bytes in hand, which are either none or the file's first. */
static enum reading read_ahead(struct input *input, bool wait, struct error *error) {
    size_t size = 0, held = input->zlib.avail_in;
    enum reading reading =
        read_raw(input, wait, input->ahead + held, AHEAD_SIZE - held, &size, error);
    input->zlib.next_in = input->ahead;
    input->zlib.avail_in = (uInt)(held + size);
    return reading;
}

static enum reading decide_format(struct input *input, bool wait, struct error *error) {
    z_stream *zlib = &input->zlib;
    while (!input->ended &&
           (zlib->avail_in == 0 || (zlib->avail_in == 1 && input->ahead[0] == GZIP_FIRST))) {
        enum reading reading = read_ahead(input, wait, error);
        if (reading == READ_LATER || reading == READ_FAILED)
            return reading;
    }
    bool gzip =
        zlib->avail_in >= 2 && input->ahead[0] == GZIP_FIRST && input->ahead[1] == GZIP_SECOND;
    if (gzip && inflateInit2(zlib, GZIP_WINDOW) != Z_OK)
        return fail(input, "out of memory", error);
    input->format = gzip ? GZIP : PLAIN;
    return READ_DONE;
}

static enum reading read_gzip(struct input *input, bool wait, char *bytes, size_t room,
                              size_t *size, struct error *error) {
    z_stream *zlib = &input->zlib;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)room;
    for (;;) {
        input->inside_member |= zlib->avail_in > 0;
        int status = inflate(zlib, Z_SYNC_FLUSH);
        if (status == Z_STREAM_END) {
            input->inside_member = false;
            inflateReset(zlib);
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            error_set(error, "%s: the gzip data is damaged (%s)", input->name,
                      zlib->msg ? zlib->msg : zError(status));
            return READ_FAILED;
        }
        *size = room - zlib->avail_out;
        if (*size > 0)
            return READ_DONE;
        enum reading reading = zlib->avail_in > 0 ? READ_DONE : read_ahead(input, wait, error);
        if (reading == READ_END && input->inside_member)
            return fail(input, "the gzip data is truncated", error);
        if (reading != READ_DONE)
            return reading;
    }
}

enum reading input_read(struct input *input, bool wait, char *bytes, size_t room, size_t *size,
                        struct error *error) {
    enum reading reading =
        input->format == UNDECIDED ? decide_format(input, wait, error) : READ_DONE;
    if (reading != READ_DONE)
        return reading;
    room = min_size(room, LONGEST_READ);
    if (input->format == GZIP)
        return read_gzip(input, wait, bytes, room, size, error);
    if (input->zlib.avail_in == 0)
        return read_raw(input, wait, bytes, room, size, error);
    *size = min_size(room, input->zlib.avail_in);
    memcpy(bytes, input->zlib.next_in, *size);
    input->zlib.next_in += *size;
    input->zlib.avail_in -= (uInt)*size;
    return READ_DONE;
}
