/* A self-contained page. Every text given to these functions is escaped. Tables are in grid.h, and
 * figures in plot.h. */
#ifndef HDLAB_REPORT_HTML_H
#define HDLAB_REPORT_HTML_H

#include <stdio.h>

/* Safe in an element, a quoted attribute, or SVG. */
void html_text(FILE *page, const char *text);

/* Everything up to and including the title as the first heading; and the end of the page. */
void html_begin(FILE *page, const char *title);
void html_end(FILE *page);

/* An element that holds text. `tag` may carry attributes: "h2", "p", "p class=note". The style
 * sheet knows the classes note, warning, good and bad, and `div class=figures` for plots side by
 * side. */
void html_element(FILE *page, const char *tag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
