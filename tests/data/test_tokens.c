#include "support/testing.h"

#include "base/random.h"
#include "data/samples.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static const char *tokens_of(const char *text, enum token_mode mode) {
    struct error error;
    struct corpus corpus = {.mode = mode};
    assert_ok(corpus_append_text(&corpus, text, strlen(text), 0, &error), error);
    const char *tokens = samples_as_text(&corpus);
    corpus_free(&corpus);
    return tokens;
}

static void known_texts(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"  Stra\u00dfe\t\u00a0CAFE\u0301 ", "Stra\u00dfe CAF\u00c9|", " strasse caf\u00e9 |"},
        {"C1=CC=CC=C1Cl", "C1=CC=CC=C1Cl|", " c1=cc=cc=c1cl |"},
        {"@AZ[`az{\x7f\x1f~", "@AZ[`az{ ~|", " @az[`az{ ~ |"},
        {"\u212b\u03a3\u03c2", "\u00c5\u03a3\u03c2|", " \u00e5\u03c3\u03c3 |"},
        {"\u1100\u1161\u11a8", "\uac01|", " \uac01 |"},
        {"a\u0301\u0323", "\u1ea1\u0301|", " \u1ea1\u0301 |"},
        {"\u0958", "\u0915\u093c|", " \u0915\u093c |"}, /* excluded from composition */
        {"\u0130\U00010400", "\u0130\U00010400|", " i\u0307\U00010428 |"},
        {" \u0301a\u200db", "\u0301a\u200db|", " \u0301a\u200db |"},
        {" \t\u3000\u2028\u2029", "", ""},
        {"", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(tokens_of(cases[i][0], TOKENS_CHARS), cases[i][1]);
        assert_string_equal(tokens_of(cases[i][0], TOKENS_TEXT), cases[i][2]);
    }
}

enum { LONGEST = 80, ROOM = 16 * LONGEST };

/* The definition, with no shortcut. */
static size_t plain_tokens(const int32_t *points, size_t count, enum token_mode mode,
                           uint32_t *tokens) {
    uint8_t text[ROOM], *folded = NULL, *normal;
    ptrdiff_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += utf8proc_encode_char(points[i], text + size);
    if (mode == TOKENS_TEXT)
        size = utf8proc_map(text, size, &folded, UTF8PROC_CASEFOLD);
    size = utf8proc_map(folded ? folded : text, size, &normal, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    size_t length = 0;
    bool gap = false;
    for (ptrdiff_t at = 0; at < size;) {
        int32_t point;
        at += utf8proc_iterate(normal + at, size - at, &point);
        if (strstr("Cc Zs Zl Zp", utf8proc_category_string(point))) {
            gap = true;
            continue;
        }
        if (length == 0 ? mode == TOKENS_TEXT : gap)
            tokens[length++] = ' ';
        tokens[length++] = (uint32_t)point;
        gap = false;
    }
    if (length > 0 && mode == TOKENS_TEXT)
        tokens[length++] = ' ';
    free(folded);
    free(normal);
    return length;
}

static void assert_as_defined(const int32_t *points, size_t count) {
    /* Exactly its size, so that a sanitizer sees any read beyond it. */
    uint8_t encoded[ROOM];
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += (size_t)utf8proc_encode_char(points[i], encoded + size);
    char *text = malloc(max_size(size, 1));
    assert_non_null(text);
    memcpy(text, encoded, size);
    for (enum token_mode mode = TOKENS_TEXT; mode <= TOKENS_CHARS; mode++) {
        struct error error;
        struct corpus corpus = {.mode = mode};
        uint32_t expected[ROOM];
        size_t length = plain_tokens(points, count, mode, expected);
        assert_ok(corpus_append_text(&corpus, text, size, 0, &error), error);
        assert_int_equal(corpus_token_count(&corpus), length);
        if (length > 0)
            assert_memory_equal(corpus.tokens, expected, length * sizeof *expected);
        corpus_free(&corpus);
    }
    free(text);
}

static void random_texts_are_as_defined(void **state) {
    (void)state;
    static const int32_t rare[] = {0xA0,   0x85,   0xC9,   0xDF,   0x301,  0x323,   0x345,
                                   0x416,  0x9BE,  0x9C7,  0x1100, 0x1161, 0x11A8,  0x1F88,
                                   0x2000, 0x212B, 0x4E2D, 0xAC00, 0xFB03, 0x1F600, 0x2F800};
    struct random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 20000; trial++) {
        int32_t points[LONGEST];
        size_t count = random_below(&random, LONGEST);
        for (size_t i = 0; i < count; i++) {
            uint32_t kind = random_below(&random, 40);
            if (kind == 0 && trial % 2)
                points[i] = rare[random_below(&random, COUNT_OF(rare))];
            else if (kind < 4)
                points[i] = ' ';
            else
                points[i] = (int32_t)(kind < 8 ? random_below(&random, 128)
                                               : '!' + random_below(&random, 94));
        }
        assert_as_defined(points, count);
    }
}

/* A decomposition holds every pair that can compose, so this would find a character that the
 * shortcut wrongly takes to stand alone, in whichever Unicode version utf8proc has. */
static void every_character_and_its_decomposition_are_as_defined(void **state) {
    (void)state;
    for (int32_t point = 0; point < 0x20000; point++) {
        int32_t parts[8];
        if (!utf8proc_codepoint_valid(point) || utf8proc_category(point) == UTF8PROC_CATEGORY_CN)
            continue;
        assert_as_defined((int32_t[]){'A', point, point}, 3);
        ptrdiff_t count =
            utf8proc_decompose_char(point, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL);
        if (count > 1)
            assert_as_defined(parts, (size_t)count);
    }
}

static void other_encodings_are_refused(void **state) {
    (void)state;
    /* Latin-1, a cut character, an overlong form, a surrogate, and beyond Unicode. */
    const char *const texts[] = {" ab\xe9 cd", " ab\xe2\x82", " ab\xc0\xaf", " ab\xed\xa0\x80",
                                 " ab\xf4\x90\x80\x80"};
    struct corpus corpus = {.mode = TOKENS_TEXT};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct error error;
        assert_false(corpus_append_text(&corpus, texts[i], strlen(texts[i]), 0, &error));
        assert_contains(error.message, "not UTF-8 (byte 4 is");
    }
    assert_int_equal(corpus.count, 0);
    corpus_free(&corpus);
}

static void limits_are_exact(void **state) {
    (void)state;
    struct error error;
    struct corpus corpus = {.mode = TOKENS_CHARS};
    char *text = allocate(MAX_SAMPLE_TOKENS + 1, 1, &error);
    assert_non_null(text);
    memset(text, 'a', MAX_SAMPLE_TOKENS + 1);
    assert_false(corpus_append_text(&corpus, text, MAX_SAMPLE_TOKENS + 1, 0, &error));
    assert_contains(error.message, "the limit is 16777216");
    assert_ok(corpus_append_text(&corpus, text, MAX_SAMPLE_TOKENS, 0, &error), error);

    for (size_t i = 0; i <= MAX_MARK_RUN; i++)
        utf8proc_encode_char(0x301, (uint8_t *)text + 2 * i);
    corpus_clear(&corpus);
    assert_ok(corpus_append_text(&corpus, text, 2 * (size_t)MAX_MARK_RUN, 0, &error), error);
    assert_false(corpus_append_text(&corpus, text, 2 * (size_t)MAX_MARK_RUN + 2, 0, &error));
    assert_contains(error.message, "combining marks");
    corpus_free(&corpus);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_texts),
        cmocka_unit_test(random_texts_are_as_defined),
        cmocka_unit_test(every_character_and_its_decomposition_are_as_defined),
        cmocka_unit_test(other_encodings_are_refused),
        cmocka_unit_test(limits_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
