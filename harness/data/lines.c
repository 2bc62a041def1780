#include "data/lines.h"

#include "base/memory.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_READ = 1 << 16 };

bool lines_open(struct lines *lines, const char *path, struct error *error) {
    *lines = (struct lines){.input = input_open(path, error)};
    if (lines->input && grow(&lines->buffer, &lines->capacity, 2 * (size_t)LEAST_READ, 1, error))
        return true;
    lines_close(lines);
    return false;
}

void lines_close(struct lines *lines) {
    input_close(lines->input);
    free(lines->buffer);
    *lines = (struct lines){0};
}

void lines_blame(const struct lines *lines, size_t number, struct error *error) {
    error_prefix(error, "%s, line %zu", input_name(lines->input), number);
}

/* Moves `*next` on to the byte, or to the end of what is read. Remembering it means that no part
 * of the file is searched twice, though most files lack one of the two endings. */
static size_t advance(const struct lines *lines, size_t *next, char byte) {
    *next = max_size(*next, lines->start);
    if (*next < lines->end && lines->buffer[*next] != byte) {
        const char *found = memchr(lines->buffer + *next, byte, lines->end - *next);
        *next = found ? (size_t)(found - lines->buffer) : lines->end;
    }
    return *next;
}

/* Where the next line ends; lines->end if that is not yet read. */
static size_t find_ending(struct lines *lines) {
    if (lines->after_cr && lines->start < lines->end) {
        lines->start += lines->buffer[lines->start] == '\n';
        lines->after_cr = false;
    }
    return min_size(advance(lines, &lines->next_lf, '\n'), advance(lines, &lines->next_cr, '\r'));
}

/* To be called when what is read holds no ending. */
static enum reading read_more(struct lines *lines, bool wait, struct error *error) {
    size_t held = lines->end - lines->start, size = 0;
    if (lines->start > 0)
        memmove(lines->buffer, lines->buffer + lines->start, held);
    lines->start = 0;
    lines->end = lines->next_lf = lines->next_cr = held;
    if (!grow(&lines->buffer, &lines->capacity, held + LEAST_READ, 1, error))
        return READ_FAILED;
    enum reading reading =
        input_read(lines->input, wait, lines->buffer + held, lines->capacity - held, &size, error);
    lines->end += size;
    return reading;
}

static bool starts_with(struct span line, const char *prefix) {
    return line.size >= strlen(prefix) && memcmp(line.text, prefix, strlen(prefix)) == 0;
}

/* UTF-16 without its mark can be valid UTF-8, and would be read as letters between spaces. */
static bool check_first_line(struct span line, struct error *error) {
    size_t zeros = 0;
    for (size_t i = 0; i < min_size(line.size, 4); i++)
        zeros += line.text[i] == '\0';
    if (zeros >= 2 || starts_with(line, "\xFF\xFE") || starts_with(line, "\xFE\xFF"))
        return FAIL(error, "the text is not UTF-8 (it may be UTF-16); save it as UTF-8");
    if (starts_with(line, "PK\3\4"))
        return FAIL(error, "this is a zip archive or a workbook, not UTF-8 text; save it as CSV");
    return true;
}

enum reading lines_next(struct lines *lines, bool wait, struct span *line, struct error *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t ending;
    while ((ending = find_ending(lines)) == lines->end && ending - lines->start <= MAX_TEXT_BYTES) {
        enum reading reading = read_more(lines, wait, error);
        if (reading == READ_END && lines->end > 0)
            lines->buffer[lines->end++] = '\n';
        else if (reading != READ_DONE)
            return reading;
    }
    *line = (struct span){lines->buffer + lines->start, ending - lines->start};
    lines->number++;
    bool ok = line->size <= MAX_TEXT_BYTES ||
              FAIL(error, "the line is longer than the limit of %d bytes", MAX_TEXT_BYTES);
    if (!ok || (lines->number == 1 && !check_first_line(*line, error))) {
        lines_blame(lines, lines->number, error);
        return READ_FAILED;
    }
    lines->after_cr = lines->buffer[ending] == '\r';
    lines->start = ending + 1;
    if (starts_with(*line, byte_order_mark)) {
        line->text += strlen(byte_order_mark);
        line->size -= strlen(byte_order_mark);
    }
    return READ_DONE;
}
