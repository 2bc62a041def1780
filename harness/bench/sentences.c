#include "bench/sentences.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    FAMILY_SIZE = 3,
    SHARED_PERCENT = 45, /* of a language's words are its family's */
    NAME_PERCENT = 10,   /* of a sentence's words belong to no language */
    RANK_BITS = 14,
    LONGEST_WORD = 10,
    LEAST_LENGTH = 25,
    LENGTH_SPAN = 160,
};

/* Consonants and vowels take turns. Each owner of words favours other letters after each letter. */
static size_t spell(uint64_t owner, uint32_t rank, uint32_t *word) {
    static const char vowels[] = "aeiouy", consonants[] = "bcdfghjklmnpqrstvwxz";
    struct random random = random_stream(owner, rank);
    size_t length = 2 + random_below(&random, 2 + (uint32_t)(31 - __builtin_clz(rank)) / 2);
    uint32_t previous = ' ';
    for (size_t i = 0; i < length; i++) {
        bool vowel = (i + rank) % 2;
        uint32_t choices = (vowel ? sizeof vowels : sizeof consonants) - 1;
        uint32_t skewed = random_below(&random, 1 + random_below(&random, choices));
        size_t letter = (skewed + random_mix(owner << 8 | previous) % choices) % choices;
        word[i] = previous = (uint32_t)(vowel ? vowels : consonants)[letter];
    }
    return length;
}

/* Each doubling of the rank is as likely as the next, which is Zipf's law. */
static size_t draw_word(struct random *random, uint32_t language, uint32_t *word) {
    uint32_t octave = 1U << random_below(random, RANK_BITS);
    uint32_t rank = octave + random_below(random, octave);
    if (random_below(random, 100) < NAME_PERCENT)
        return spell(2 * MADE_UP_LANGUAGES, rank, word);
    bool shared = random_mix((uint64_t)language << 32 | rank) % 100 < SHARED_PERCENT;
    return spell(shared ? MADE_UP_LANGUAGES + language / FAMILY_SIZE : language, rank, word);
}

bool sentences_make(size_t count, struct corpus *corpus, struct error *error) {
    *corpus = (struct corpus){.mode = TOKENS_TEXT};
    char names[MADE_UP_LANGUAGES][8], *classes[MADE_UP_LANGUAGES];
    for (uint32_t language = 0; language < MADE_UP_LANGUAGES; language++) {
        snprintf(names[language], sizeof *names, "l%02u", language);
        classes[language] = names[language];
        struct random random = random_stream(1, language);
        for (size_t i = language; i < count; i += MADE_UP_LANGUAGES) {
            uint32_t tokens[LEAST_LENGTH + LENGTH_SPAN + LONGEST_WORD + 1] = {' '};
            size_t length = 1, wanted = LEAST_LENGTH + random_below(&random, LENGTH_SPAN);
            while (length < wanted) {
                length += draw_word(&random, language, tokens + length);
                tokens[length++] = ' ';
            }
            if (!corpus_append(corpus, tokens, length, language, error))
                return false;
        }
    }
    return corpus_set_classes(corpus, classes, MADE_UP_LANGUAGES, error);
}

static bool write_class(const struct corpus *corpus, uint32_t label, const char *path,
                        struct error *error) {
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    for (size_t i = 0; i < corpus->count; i++) {
        if (corpus->labels[i] != label)
            continue;
        for (size_t at = corpus->starts[i] + 1; at + 1 < corpus->starts[i + 1]; at++)
            fputc((int)corpus->tokens[at], output.stream);
        fputc('\n', output.stream);
    }
    return output_commit(&output, error);
}

bool sentences_write(const struct corpus *corpus, const char *folder, struct error *error) {
    mkdir(folder, 0777); /* If this matters, the first file says why it failed. */
    bool ok = true;
    for (uint32_t label = 0; ok && label < corpus->class_count; label++) {
        char *path = format_string(error, "%s/%s.txt", folder, corpus->classes[label]);
        ok = path && write_class(corpus, label, path, error);
        free(path);
    }
    return ok;
}
