/* Three ways lead to the same tokens. normalise_general() is the definition; ASCII, and text whose
 * characters do not interact, take shorter ones. */
#include "data/tokens.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static const char *const mode_names[] = {[TOKENS_TEXT] = "text", [TOKENS_CHARS] = "chars"};

const char *token_mode_name(enum token_mode mode) {
    return mode_names[mode];
}

bool token_mode_parse(const char *name, enum token_mode *mode, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(mode_names); i++) {
        if (strcmp(name, mode_names[i]) == 0) {
            *mode = (enum token_mode)i;
            return true;
        }
    }
    return FAIL(error, "tokens are 'text' or 'chars', not '%s'", name);
}

static bool is_ascii(const uint8_t *text, size_t size) {
    uint8_t all = 0;
    for (size_t i = 0; i < size; i++)
        all |= text[i];
    return all < 0x80;
}

bool text_check(const char *text, size_t size, struct error *error) {
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t at = is_ascii(bytes, size) ? size : 0; at < size;) {
        int32_t point;
        ptrdiff_t width =
            bytes[at] < 0x80 ? 1 : utf8proc_iterate(bytes + at, (ptrdiff_t)(size - at), &point);
        if (width < 0)
            return FAIL(error, "the text is not UTF-8 (byte %zu is 0x%02X); save it as UTF-8",
                        at + 1, bytes[at]);
        at += (size_t)width;
    }
    return true;
}

static bool is_white(int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZS ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

static bool is_mark(int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
           category == UTF8PROC_CATEGORY_ME;
}

/* utf8proc orders a run of marks in quadratic time. The text must be UTF-8. */
static bool check_mark_runs(const uint8_t *text, size_t size, struct error *error) {
    for (size_t at = 0, run = 0; size > MAX_MARK_RUN && at < size;) {
        int32_t point;
        at += (size_t)utf8proc_iterate(text + at, (ptrdiff_t)(size - at), &point);
        run = is_mark(point) ? run + 1 : 0;
        if (run > MAX_MARK_RUN)
            return FAIL(error, "there are more combining marks in a row than the limit of %d",
                        MAX_MARK_RUN);
    }
    return true;
}

/* Folds and composes UTF-8. These are two steps, because within one call utf8proc would fold the
 * parts of decomposed characters. Returns the size of `result`, or a negative utf8proc error. */
static ptrdiff_t fold_and_compose(const uint8_t *text, ptrdiff_t size, enum token_mode mode,
                                  uint8_t **result) {
    uint8_t *folded = NULL;
    if (mode == TOKENS_TEXT) {
        size = utf8proc_map(text, size, &folded, UTF8PROC_CASEFOLD);
        text = folded;
    }
    *result = NULL;
    if (size >= 0)
        size = utf8proc_map(text, size, result, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    free(folded);
    return size;
}

/* Each normalise_ function writes the code points after the corpus's last sample, with all white
 * space as U+0020. They leave a place free at each end, for the spaces of TOKENS_TEXT. */
struct draft {
    uint32_t *points;
    size_t length;
    bool tidy; /* known to have no two spaces in a row */
};

static bool draft_start(struct corpus *corpus, size_t most, struct draft *draft,
                        struct error *error) {
    uint32_t *room = corpus_reserve(corpus, most + 2, error);
    if (room)
        *draft = (struct draft){.points = room + (corpus->mode == TOKENS_TEXT)};
    return room != NULL;
}

static bool normalise_general(struct corpus *corpus, const uint8_t *text, size_t size,
                              struct draft *draft, struct error *error) {
    if (!text_check((const char *)text, size, error) || !check_mark_runs(text, size, error))
        return false;
    uint8_t *normal;
    ptrdiff_t bytes = fold_and_compose(text, (ptrdiff_t)size, corpus->mode, &normal);
    if (bytes < 0)
        return FAIL(error, "cannot normalise the text: %s", utf8proc_errmsg(bytes));
    bool ok = draft_start(corpus, (size_t)bytes, draft, error);
    for (ptrdiff_t at = 0; ok && at < bytes;) {
        int32_t point;
        at += utf8proc_iterate(normal + at, bytes - at, &point);
        draft->points[draft->length++] = is_white(point) ? ' ' : (uint32_t)point;
    }
    free(normal);
    return ok;
}

/* A character stands alone if it normalises to one character that can neither be reordered nor
 * join the one before it. In the Basic Multilingual Plane only marks and Hangul's conjoining jamo
 * can, so a text of such characters is normalised one character at a time. */
enum { UNSEEN = 0, NOT_ALONE = 1, PLANE_SIZE = 0x10000, FIRST_JAMO = 0x1100, LAST_JAMO = 0x11FF };

static uint16_t find_lone_token(const uint8_t *character, ptrdiff_t width, enum token_mode mode) {
    uint8_t *normal;
    int32_t point = 0;
    ptrdiff_t size = fold_and_compose(character, width, mode, &normal);
    bool alone = size > 0 && utf8proc_iterate(normal, size, &point) == size && point < PLANE_SIZE &&
                 !is_mark(point) && (point < FIRST_JAMO || point > LAST_JAMO);
    free(normal);
    if (!alone)
        return NOT_ALONE;
    return is_white(point) ? ' ' : (uint16_t)point;
}

/* Returns false if some character does not stand alone, or the text is not UTF-8. */
static bool normalise_lone(const uint8_t *text, size_t size, enum token_mode mode,
                           struct draft *draft) {
    /* Threads that race to fill an entry write the same value. */
    static _Atomic uint16_t lone_tokens[COUNT_OF(mode_names)][PLANE_SIZE];
    for (size_t at = 0; at < size;) {
        int32_t point = text[at];
        ptrdiff_t width =
            point < 0x80 ? 1 : utf8proc_iterate(text + at, (ptrdiff_t)(size - at), &point);
        if (width < 0 || point >= PLANE_SIZE)
            return false;
        uint16_t token = atomic_load_explicit(&lone_tokens[mode][point], memory_order_relaxed);
        if (token == UNSEEN) {
            token = find_lone_token(text + at, width, mode);
            atomic_store_explicit(&lone_tokens[mode][point], token, memory_order_relaxed);
        }
        if (token == NOT_ALONE)
            return false;
        draft->points[draft->length++] = token;
        at += (size_t)width;
    }
    return true;
}

enum { BLOCK = 16 };

/* What normalise_ascii() has met, for each place in a block. */
struct ascii_findings {
    uint8_t bits[BLOCK], double_space[BLOCK];
};

/* Reads one byte past the block. A fixed length with no branch, which compilers vectorise. */
static inline void normalise_block(const uint8_t *restrict text, uint8_t case_bit,
                                   uint32_t *restrict points,
                                   struct ascii_findings *restrict findings) {
#pragma omp simd
    for (size_t i = 0; i < BLOCK; i++) {
        uint8_t byte = text[i];
        /* Adding one puts DEL below the other controls and the space, as signed bytes. */
        uint8_t white = (int8_t)(byte + 1) <= ' ' + 1 ? 0xFF : 0;
        uint8_t next_white = (int8_t)(text[i + 1] + 1) <= ' ' + 1 ? 0xFF : 0;
        uint8_t capital = (uint8_t)(byte - 'A') < 26 ? 0xFF : 0;
        findings->bits[i] |= byte;
        findings->double_space[i] |= white & next_white;
        points[i] = (uint8_t)(((byte | (capital & case_bit)) & ~white) | (' ' & white));
    }
}

static bool is_ascii_white(uint8_t byte) {
    return byte <= ' ' || byte == 0x7F;
}

/* Returns false if the text is not ASCII. The draft must have room for a block more. */
static bool normalise_ascii(const uint8_t *text, size_t size, enum token_mode mode,
                            struct draft *draft) {
    struct ascii_findings findings = {{0}, {0}};
    uint8_t case_bit = mode == TOKENS_TEXT ? 'a' - 'A' : 0, last[BLOCK + 1];
    size_t at = 0;
    for (; at + BLOCK < size; at += BLOCK)
        normalise_block(text + at, case_bit, draft->points + at, &findings);
    memset(last, '.', sizeof last);
    memcpy(last, text + at, size - at);
    normalise_block(last, case_bit, draft->points + at, &findings);
    if (!is_ascii(findings.bits, BLOCK))
        return false;
    draft->length = size;
    draft->tidy = is_ascii(findings.double_space, BLOCK);
    return true;
}

/* Leaves one space of each run, and none at the ends. */
static void squeeze_spaces(struct draft *draft) {
    size_t length = 0;
    bool after_space = true;
    for (size_t i = 0; i < draft->length; i++) {
        uint32_t point = draft->points[i];
        draft->points[length] = point;
        length += !(after_space & (point == ' '));
        after_space = point == ' ';
    }
    draft->length = length - (length > 0 && after_space);
}

bool corpus_append_text(struct corpus *corpus, const char *text, size_t size, uint32_t label,
                        struct error *error) {
    if (size > MAX_TEXT_BYTES)
        return FAIL(error, "a sample has %zu bytes; the limit is %d", size, MAX_TEXT_BYTES);
    const uint8_t *bytes = (const uint8_t *)text;
    size_t start = 0, end = size;
    while (start < end && is_ascii_white(bytes[start]))
        start++;
    while (start < end && is_ascii_white(bytes[end - 1]))
        end--;
    if (start == end)
        return true;

    struct draft draft;
    if (!draft_start(corpus, end - start + BLOCK, &draft, error))
        return false;
    if (!normalise_ascii(bytes + start, end - start, corpus->mode, &draft) &&
        !normalise_lone(bytes + start, end - start, corpus->mode, &draft) &&
        !normalise_general(corpus, bytes, size, &draft, error))
        return false;
    if (!draft.tidy)
        squeeze_spaces(&draft);
    if (draft.length == 0)
        return true;
    if (corpus->mode == TOKENS_TEXT) {
        draft.points[-1] = draft.points[draft.length] = ' ';
        draft.length += 2;
    }
    return corpus_commit(corpus, draft.length, label, error);
}

char *text_normalise(const char *text, size_t size, enum token_mode mode, struct error *error) {
    struct corpus corpus = {.mode = mode};
    char *normal = NULL;
    if (corpus_append_text(&corpus, text, size, 0, error)) {
        size_t length = corpus_token_count(&corpus), margin = mode == TOKENS_TEXT, used = 0;
        normal = allocate(4 * length + 1, 1, error);
        for (size_t i = margin; normal && i + margin < length; i++)
            used +=
                (size_t)utf8proc_encode_char((int32_t)corpus.tokens[i], (uint8_t *)normal + used);
    }
    corpus_free(&corpus);
    return normal;
}
