/* The lines of TUDataset's files: a few whole numbers, or a word, on each. */
#ifndef HDLAB_GRAPH_FIELDS_H
#define HDLAB_GRAPH_FIELDS_H

#include "data/lines.h"

#include <stdint.h>

typedef bool fields_visitor(void *context, struct span line, struct error *error);

/* Visits each line that is not empty, without the separators around it, of the file whose path is
 * `stem` and then `ending`. A failure gets the file and line. A file without any is refused. */
bool fields_visit(const char *stem, const char *ending, fields_visitor *visit, void *context,
                  struct error *error);

/* Reads a line as exactly `count` numbers, which is 1 or 2. */
bool fields_numbers(struct span line, int64_t *numbers, size_t count, struct error *error);

#endif
