/* Runs a script in gnuplot. Texts travel around gnuplot, not through it: it would run a backquoted
 * command, and read markup and formats, in some kinds of string. */
#ifndef HDLAB_REPORT_GNUPLOT_H
#define HDLAB_REPORT_GNUPLOT_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

struct gnuplot {
    FILE *script;
    const char **texts;
    size_t text_count, text_capacity;
    bool failed;
};

bool gnuplot_open(struct gnuplot *gnuplot, struct error *error);

/* Adds a quoted stand-in of the text's length to the script. The text must outlive the run. */
void gnuplot_text(struct gnuplot *gnuplot, const char *text);

/* Runs the script, writes its SVG with the texts put back, and releases everything. */
bool gnuplot_finish(struct gnuplot *gnuplot, FILE *stream, struct error *error);

#endif
