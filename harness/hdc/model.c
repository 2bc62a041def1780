/* The model file, version 1. Numbers are little-endian; a text is a u32 length and UTF-8 bytes.
 *
 *     8 bytes   "HDLABMDL"
 *     u32       format version
 *     text      architecture, as arch_format() writes it
 *     u64       seed
 *     u8        token mode: 0 text, 1 chars
 *     u32       vocabulary size, then each code point as a u32, ascending
 *     u32       class count, then each label as a text, ascending by bytes
 *     u8        bits an element: 1 for a one-bit type, else the least of 8, 16, 32, 64 that fits
 *     ...       each class's resultant, from a whole byte: bits, lowest first, or signed integers
 *     u32       CRC-32 of all that precedes it */
#include "hdc/model.h"

#include "base/file.h"
#include "hdc/associative_memory.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>
#include <zlib.h>

static const char MAGIC[8] = {'H', 'D', 'L', 'A', 'B', 'M', 'D', 'L'};
enum { FORMAT_VERSION = 1, CODE_POINTS = 0x110000 };

bool model_allocate(struct model *model, struct error *error) {
    return (model->vocabulary = allocate(model->vocabulary_size, sizeof(uint32_t), error)) &&
           (model->classes = allocate(model->class_count, sizeof(char *), error)) &&
           (model->resultants =
                allocate(model->class_count * model->arch.dim, sizeof(int64_t), error));
}

void model_free(struct model *model) {
    for (size_t c = 0; model->classes && c < model->class_count; c++)
        free(model->classes[c]);
    free(model->classes);
    free(model->vocabulary);
    free(model->resultants);
    *model = (struct model){0};
}

static size_t resultant_bytes(const struct model *model, size_t bits) {
    return (model->arch.dim * bits + 7) / 8;
}

static size_t element_bits(const struct model *model) {
    if (type_is_one_bit(model->arch.resultant))
        return 1;
    int64_t magnitudes = 0;
    for (size_t i = 0; i < model->class_count * model->arch.dim; i++)
        magnitudes |= llabs(model->resultants[i]);
    size_t bits = 8;
    while (magnitudes >> (bits - 1))
        bits *= 2;
    return bits;
}

static uint8_t *put_number(uint8_t *at, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * i);
    return at + bytes;
}

static uint8_t *put_bytes(uint8_t *at, const void *bytes, size_t length) {
    memcpy(at, bytes, length);
    return at + length;
}

static uint8_t *put_text(uint8_t *at, const char *text) {
    return put_bytes(put_number(at, strlen(text), 4), text, strlen(text));
}

static uint8_t *put_resultant(uint8_t *at, const int64_t *elements, size_t dim, size_t bits) {
    for (size_t d = 0; d < dim; d++) {
        if (bits == 1)
            at[d / 8] |= (uint8_t)((elements[d] > 0) << d % 8);
        else
            put_number(at + d * bits / 8, (uint64_t)elements[d], bits / 8);
    }
    return at + (dim * bits + 7) / 8;
}

uint8_t *model_serialise(const struct model *model, size_t *size, struct error *error) {
    struct arch_text spec = arch_format(&model->arch);
    size_t bits = element_bits(model), room = 64 + sizeof spec + 4 * model->vocabulary_size;
    for (size_t c = 0; c < model->class_count; c++)
        room += 4 + strlen(model->classes[c]) + resultant_bytes(model, bits);
    uint8_t *bytes = allocate(room, 1, error);
    if (!bytes)
        return NULL;
    uint8_t *at = put_number(put_bytes(bytes, MAGIC, sizeof MAGIC), FORMAT_VERSION, 4);
    at = put_text(at, spec.text);
    at = put_number(at, model->seed, 8);
    at = put_number(at, model->mode, 1);
    at = put_number(at, model->vocabulary_size, 4);
    for (size_t i = 0; i < model->vocabulary_size; i++)
        at = put_number(at, model->vocabulary[i], 4);
    at = put_number(at, model->class_count, 4);
    for (size_t c = 0; c < model->class_count; c++)
        at = put_text(at, model->classes[c]);
    at = put_number(at, bits, 1);
    for (size_t c = 0; c < model->class_count; c++)
        at = put_resultant(at, model->resultants + c * model->arch.dim, model->arch.dim, bits);
    at = put_number(at, crc32_z(0, bytes, (size_t)(at - bytes)), 4);
    *size = (size_t)(at - bytes);
    return bytes;
}

/* Reading past the end yields zeros and sets `overrun`. */
struct reader {
    const uint8_t *at;
    size_t left;
    bool overrun;
};

static const uint8_t *take_bytes(struct reader *reader, size_t count) {
    reader->overrun |= count > reader->left;
    if (reader->overrun)
        return NULL;
    reader->at += count;
    reader->left -= count;
    return reader->at - count;
}

static uint64_t number_at(const uint8_t *at, size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value |= (uint64_t)at[i] << 8 * i;
    return value;
}

static uint64_t take_number(struct reader *reader, size_t bytes) {
    const uint8_t *at = take_bytes(reader, bytes);
    return at ? number_at(at, bytes) : 0;
}

/* Labels are printed as they are, so none may be empty or hold a control character. */
static bool is_printable(const uint8_t *text, size_t length) {
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate(text + at, (utf8proc_ssize_t)(length - at), &code);
        if (size <= 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC)
            return false;
        at += (size_t)size;
    }
    return length > 0;
}

static char *take_text(struct reader *reader, struct error *error) {
    size_t length = take_number(reader, 4);
    const uint8_t *at = take_bytes(reader, length);
    if (!at || !is_printable(at, length)) {
        error_set(error, "a label or other text in it is cut short, or is not printable UTF-8");
        return NULL;
    }
    char *text = allocate(length + 1, 1, error);
    return text ? memcpy(text, at, length) : NULL;
}

static bool take_vocabulary(struct reader reader, struct model *model, struct error *error) {
    for (size_t i = 0; i < model->vocabulary_size; i++) {
        model->vocabulary[i] = (uint32_t)take_number(&reader, 4);
        if (model->vocabulary[i] >= CODE_POINTS ||
            (i && model->vocabulary[i] <= model->vocabulary[i - 1]))
            return FAIL(error, "its vocabulary is not a list of ascending code points");
    }
    return true;
}

static bool take_classes(struct reader *reader, struct model *model, struct error *error) {
    for (size_t c = 0; c < model->class_count; c++) {
        if (!(model->classes[c] = take_text(reader, error)))
            return false;
        if (c && strcmp(model->classes[c - 1], model->classes[c]) >= 0)
            return FAIL(error, "its labels are not in order");
    }
    return true;
}

/* Inlined for each width, so that the loop over the bytes becomes one load. */
static inline bool read_integers(int64_t *out, const uint8_t *at, size_t count, size_t bytes,
                                 int64_t limit) {
    uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
    bool fit = true;
    for (size_t i = 0; i < count; i++) {
        out[i] = (int64_t)((number_at(at + i * bytes, bytes) ^ sign) - sign);
        fit &= (out[i] >= -limit) & (out[i] <= limit);
    }
    return fit;
}

static bool take_resultants(struct reader *reader, struct model *model, struct error *error) {
    size_t bits = take_number(reader, 1), dim = model->arch.dim, count = model->class_count * dim;
    uint32_t type = model->arch.resultant;
    if (type_is_one_bit(type) ? bits != 1 : bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return FAIL(error, "its elements cannot have %zu bits", bits);
    size_t row = resultant_bytes(model, bits);
    const uint8_t *at = take_bytes(reader, model->class_count * row);
    if (!at || reader->left)
        return FAIL(error, "its class vectors have the wrong length");
    int64_t *out = model->resultants;
    if (bits == 1) {
        for (size_t c = 0; c < model->class_count; c++, at += row) {
            for (size_t d = 0; d < dim; d++)
                *out++ = at[d / 8] >> d % 8 & 1 ? 1 : -(type == TYPE_BIPOLAR);
        }
        return true;
    }
    int64_t limit = type == TYPE_INT64 ? MAX_SUM : type_limit(type);
    bool fit = bits == 8    ? read_integers(out, at, count, 1, limit)
               : bits == 16 ? read_integers(out, at, count, 2, limit)
               : bits == 32 ? read_integers(out, at, count, 4, limit)
                            : read_integers(out, at, count, 8, limit);
    return fit || FAIL(error, "a class vector does not fit its data type");
}

static bool take_model(struct reader *reader, struct model *model, struct error *error) {
    char *spec = take_text(reader, error);
    bool parsed = spec && arch_parse(spec, &model->arch, error);
    free(spec);
    if (!parsed)
        return false;
    model->seed = take_number(reader, 8);
    uint64_t mode = take_number(reader, 1);
    model->mode = mode ? TOKENS_CHARS : TOKENS_TEXT;
    model->vocabulary_size = take_number(reader, 4);
    struct reader vocabulary = *reader;
    take_bytes(reader, 4 * model->vocabulary_size);
    model->class_count = take_number(reader, 4);
    /* The counts are checked against the bytes that are left before they size any allocation. */
    if (reader->overrun || mode > TOKENS_CHARS || model->class_count < 2 ||
        model->class_count > MAX_CLASSES ||
        model->class_count * resultant_bytes(model, 1) > reader->left)
        return FAIL(error, "its header does not match its contents");
    return model_allocate(model, error) && take_vocabulary(vocabulary, model, error) &&
           take_classes(reader, model, error) && take_resultants(reader, model, error);
}

bool model_deserialise(const uint8_t *bytes, size_t size, struct model *model,
                       struct error *error) {
    enum { HEADER = sizeof MAGIC + 4, CHECKSUM = 4 };
    *model = (struct model){0};
    if (size == 0)
        return FAIL(error, "the file is empty, so it is not an hdlab model");
    if (memcmp(bytes, MAGIC, min_size(size, sizeof MAGIC)) != 0)
        return FAIL(error, "this is not an hdlab model");
    if (size < HEADER + CHECKSUM)
        return FAIL(error, "the model is truncated");
    uint32_t version = (uint32_t)number_at(bytes + sizeof MAGIC, 4);
    if (version > FORMAT_VERSION)
        return FAIL(error,
                    "the model has format version %u, from a newer hdlab; this one reads "
                    "version %d",
                    version, FORMAT_VERSION);
    if (version == 0 ||
        crc32_z(0, bytes, size - CHECKSUM) != number_at(bytes + size - CHECKSUM, CHECKSUM))
        return FAIL(error, "the model is truncated or altered: its checksum does not match");
    struct reader reader = {bytes + HEADER, size - HEADER - CHECKSUM, false};
    if (take_model(&reader, model, error))
        return true;
    model_free(model);
    return FAIL_WITHIN(error, "the model cannot be read");
}

bool model_save(const struct model *model, const char *path, struct error *error) {
    size_t size;
    uint8_t *bytes = model_serialise(model, &size, error);
    bool ok = bytes && file_write(path, bytes, size, error);
    free(bytes);
    return ok;
}

bool model_load(const char *path, struct model *model, struct error *error) {
    size_t size;
    *model = (struct model){0};
    char *bytes = file_read(path, &size, error);
    if (!bytes)
        return false;
    bool ok = model_deserialise((const uint8_t *)bytes, size, model, error);
    free(bytes);
    return ok || FAIL_WITHIN(error, "%s", path);
}
