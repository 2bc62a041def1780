/* Tokenised samples with their classes: what every reader makes and every model consumes. */
#ifndef HDLAB_DATA_CORPUS_H
#define HDLAB_DATA_CORPUS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Below these limits and those of hdc/arch.h, no sum can overflow (docs/limits.md). */
enum {
    MAX_SAMPLE_TOKENS = 1 << 24,
    MAX_SAMPLES = 1 << 27,
    MAX_CLASSES = 1 << 16,
};

enum token_mode { TOKENS_TEXT, TOKENS_CHARS };

/* Start from {.mode = ...}. No sample is empty. */
struct corpus {
    enum token_mode mode;
    size_t count;
    uint32_t *tokens; /* code points, the samples one after another */
    size_t *starts;   /* sample i is tokens[starts[i]] .. tokens[starts[i + 1] - 1] */
    uint32_t *labels; /* each sample's class, as an index into `classes` */
    size_t class_count;
    char **classes; /* the labels' texts, in the order of their bytes */
    size_t token_capacity, start_capacity, label_capacity;
};

static inline size_t corpus_length(const struct corpus *corpus, size_t sample) {
    return corpus->starts[sample + 1] - corpus->starts[sample];
}

static inline size_t corpus_token_count(const struct corpus *corpus) {
    return corpus->count ? corpus->starts[corpus->count] : 0;
}

/* Adds a sample that is already tokenised. */
bool corpus_append(struct corpus *corpus, const uint32_t *tokens, size_t length, uint32_t label,
                   struct error *error);

/* The same in two steps, for tokens made in place: room for `length` of them after the last
 * sample, then the sample made of the first `length` written there. */
uint32_t *corpus_reserve(struct corpus *corpus, size_t length, struct error *error);
bool corpus_commit(struct corpus *corpus, size_t length, uint32_t label, struct error *error);

/* A hint for a new corpus: about this many tokens will come. Memory taken in one piece can be on
 * huge pages, and the faults on small ones cost more than tokenising does. */
void corpus_expect(struct corpus *corpus, size_t tokens);

/* Forgets the samples, but keeps the classes and the memory. */
static inline void corpus_clear(struct corpus *corpus) {
    corpus->count = 0;
}

/* Gives the corpus its own copy of the class names. */
bool corpus_set_classes(struct corpus *corpus, char *const *classes, size_t count,
                        struct error *error);

void corpus_free(struct corpus *corpus);

#endif
