#include "data/samples.h"

#include "base/file.h"
#include "support/testing.h"

#include <stdlib.h>
#include <utf8proc.h>

const char *samples_as_text(const struct corpus *corpus) {
    static char *text;
    size_t size;
    free(text);
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    for (size_t i = 0; i < corpus->count; i++) {
        if (corpus->class_count > 0)
            fprintf(stream, "%s:", corpus->classes[corpus->labels[i]]);
        for (size_t at = corpus->starts[i]; at < corpus->starts[i + 1]; at++) {
            uint8_t bytes[4];
            ptrdiff_t width = utf8proc_encode_char((int32_t)corpus->tokens[at], bytes);
            fwrite(bytes, 1, (size_t)width, stream);
        }
        fputc('|', stream);
    }
    fclose(stream);
    return text;
}

const char *scratch_write_bytes(const char *name, const char *bytes, size_t size) {
    struct error error;
    const char *path = scratch_path(name);
    assert_ok(file_write(path, bytes, size, &error), error);
    return path;
}
