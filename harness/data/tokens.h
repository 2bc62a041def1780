/* From UTF-8 text to tokens: code points in NFC, with each run of white space as one space and
 * both ends trimmed. TOKENS_TEXT also folds case first, and adds a space at each end. */
#ifndef HDLAB_DATA_TOKENS_H
#define HDLAB_DATA_TOKENS_H

#include "data/corpus.h"

enum {
    MAX_TEXT_BYTES = 4 * MAX_SAMPLE_TOKENS, /* of one sample, line or row */
    MAX_MARK_RUN = 1024,                    /* combining marks in a row */
};

/* "text" or "chars". */
const char *token_mode_name(enum token_mode mode);
bool token_mode_parse(const char *name, enum token_mode *mode, struct error *error);

/* Tokenises a text, which needs no NUL, in the corpus's mode and adds it as a sample. A blank text
 * adds none, which shows in corpus->count. Threads may call this at once on different corpora. */
bool corpus_append_text(struct corpus *corpus, const char *text, size_t size, uint32_t label,
                        struct error *error);

/* Fails, naming the byte, unless the text is UTF-8. */
bool text_check(const char *text, size_t size, struct error *error);

/* The text's tokens as a string, with no space at either end, to be released with free(). Labels
 * are kept as TOKENS_CHARS gives them; names are compared as TOKENS_TEXT gives them. */
char *text_normalise(const char *text, size_t size, enum token_mode mode, struct error *error);

#endif
