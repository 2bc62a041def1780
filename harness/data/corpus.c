#include "data/corpus.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void corpus_expect(struct corpus *corpus, size_t tokens) {
    assert(!corpus->tokens);
    struct buffer buffer = {0};
    struct error ignored;
    corpus->tokens = buffer_reserve(&buffer, tokens, sizeof *corpus->tokens, &ignored);
    corpus->token_capacity = buffer.capacity / sizeof *corpus->tokens;
}

uint32_t *corpus_reserve(struct corpus *corpus, size_t length, struct error *error) {
    assert(length > 0);
    size_t used = corpus_token_count(corpus);
    if (!grow(&corpus->tokens, &corpus->token_capacity, used + length, sizeof(uint32_t), error))
        return NULL;
    return corpus->tokens + used;
}

bool corpus_commit(struct corpus *corpus, size_t length, uint32_t label, struct error *error) {
    assert(length > 0);
    if (length > MAX_SAMPLE_TOKENS)
        return FAIL(error, "a sample has %zu characters; the limit is %d", length,
                    MAX_SAMPLE_TOKENS);
    if (corpus->count == MAX_SAMPLES)
        return FAIL(error, "there are more samples than the limit of %d", MAX_SAMPLES);
    size_t used = corpus_token_count(corpus), count = corpus->count;
    if (!grow(&corpus->starts, &corpus->start_capacity, count + 2, sizeof(size_t), error) ||
        !grow(&corpus->labels, &corpus->label_capacity, count + 1, sizeof label, error))
        return false;
    corpus->starts[count] = used;
    corpus->starts[count + 1] = used + length;
    corpus->labels[corpus->count++] = label;
    return true;
}

bool corpus_append(struct corpus *corpus, const uint32_t *tokens, size_t length, uint32_t label,
                   struct error *error) {
    uint32_t *room = corpus_reserve(corpus, length, error);
    if (!room)
        return false;
    memcpy(room, tokens, length * sizeof *tokens);
    return corpus_commit(corpus, length, label, error);
}

static void free_classes(struct corpus *corpus) {
    for (size_t c = 0; c < corpus->class_count; c++)
        free(corpus->classes[c]);
    free(corpus->classes);
    corpus->classes = NULL;
    corpus->class_count = 0;
}

bool corpus_set_classes(struct corpus *corpus, char *const *classes, size_t count,
                        struct error *error) {
    free_classes(corpus);
    corpus->classes = allocate(count, sizeof *classes, error);
    if (!corpus->classes)
        return false;
    for (size_t c = 0; c < count; c++) {
        corpus->classes[corpus->class_count++] = format_string(error, "%s", classes[c]);
        if (!corpus->classes[c])
            return false;
    }
    return true;
}

void corpus_free(struct corpus *corpus) {
    free_classes(corpus);
    free(corpus->tokens);
    free(corpus->starts);
    free(corpus->labels);
    *corpus = (struct corpus){.mode = corpus->mode};
}
