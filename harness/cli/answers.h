/* Predicts a stream on all threads, and prints a line for each of its rows, in order. */
#ifndef HDLAB_CLI_ANSWERS_H
#define HDLAB_CLI_ANSWERS_H

#include "api/handles.h"
#include "data/stream.h"

/* With `scores`, the similarities follow each label, under a header. After a faulty row, the
 * answers to all rows before it have been printed. A reader that leaves early is no failure. */
bool answer_stream(hdlab_predictor *predictor, struct stream *stream, bool scores,
                   struct error *error);

#endif
