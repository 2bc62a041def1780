/* Made-up languages, so that the stages can be timed with no data set. */
#ifndef HDLAB_BENCH_SENTENCES_H
#define HDLAB_BENCH_SENTENCES_H

#include "data/corpus.h"

enum { MADE_UP_LANGUAGES = 21, MADE_UP_SENTENCES = 21000 };

/* The same sentences every time, of about 108 letters. The languages come in families that share
 * most words, so that retraining has mistakes to work on, as it has on real text. */
bool sentences_make(size_t count, struct corpus *corpus, struct error *error);

/* Writes them as FOLDER/LABEL.txt, for other programs. The folder is made if it is missing. */
bool sentences_write(const struct corpus *corpus, const char *folder, struct error *error);

#endif
