#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static void *out_of_memory(size_t count, size_t size, struct error *error) {
    error_set(error, "out of memory: %.0f MiB were needed in one piece",
              (double)count * (double)size / (1 << 20));
    return NULL;
}

static bool too_large(size_t count, size_t size) {
    return size != 0 && count > SIZE_MAX / 4 / size;
}

void *allocate(size_t count, size_t size, struct error *error) {
    void *memory = too_large(count, size) ? NULL : calloc(max_size(count * size, 1), 1);
    return memory ? memory : out_of_memory(count, size, error);
}

bool grow(void *array, size_t *capacity, size_t needed, size_t size, struct error *error) {
    if (needed <= *capacity)
        return true;
    size_t count = max_size(max_size(needed, 16), *capacity * 2);
    void *memory;
    memcpy(&memory, array, sizeof memory);
    memory = too_large(count, size) ? NULL : realloc(memory, count * size);
    if (!memory) {
        out_of_memory(count, size, error);
        return false;
    }
    memcpy(array, &memory, sizeof memory);
    *capacity = count;
    return true;
}

char *format_string(struct error *error, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? out_of_memory(strlen(format), 1, error) : text;
}

void *buffer_reserve(struct buffer *buffer, size_t count, size_t size, struct error *error) {
    if (too_large(count, size))
        return out_of_memory(count, size, error);
    size_t bytes = max_size(count * size, 1);
    if (bytes <= buffer->capacity)
        return buffer->data;
    buffer_free(buffer);
    size_t alignment = bytes >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
    bytes = round_up(bytes, alignment);
    if (posix_memalign(&buffer->data, alignment, bytes) != 0) {
        buffer->data = NULL;
        return out_of_memory(count, size, error);
    }
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE)
        madvise(buffer->data, bytes, MADV_HUGEPAGE);
#endif
    buffer->capacity = bytes;
    return buffer->data;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}
