#include "report/gnuplot.h"

#include "base/memory.h"
#include "base/process.h"
#include "report/html.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A stand-in is "~NUMBER" and then more "~". Nothing else in gnuplot's SVG holds that character. */
enum { LONGEST_STAND_IN = 90 };

bool gnuplot_open(struct gnuplot *gnuplot, struct error *error) {
    *gnuplot = (struct gnuplot){.script = tmpfile()};
    return gnuplot->script || FAIL(error, "cannot make a temporary file: %s", strerror(errno));
}

void gnuplot_text(struct gnuplot *gnuplot, const char *text) {
    struct error error;
    if (!grow(&gnuplot->texts, &gnuplot->text_capacity, gnuplot->text_count + 1, sizeof text,
              &error)) {
        gnuplot->failed = true;
        return;
    }
    int written = fprintf(gnuplot->script, " '~%zu", gnuplot->text_count) - 2;
    gnuplot->texts[gnuplot->text_count++] = text;
    int characters = 0;
    for (; *text && characters < LONGEST_STAND_IN; text++)
        characters += (*text & 0xC0) != 0x80;
    for (; written < characters; written++)
        fputc('~', gnuplot->script);
    fputs("' ", gnuplot->script);
}

/* Several plots share a page, so ids that nothing refers to go; so do gnuplot's tooltips. */
static const char *skip_clutter(const char *svg) {
    static const char *const clutter[][2] = {
        {"<title>", "</title>"}, {"<desc>", "</desc>"}, {" id=\"gnuplot_", "\""}};
    for (size_t i = 0; i < COUNT_OF(clutter); i++) {
        size_t length = strlen(clutter[i][0]);
        const char *end =
            strncmp(svg, clutter[i][0], length) == 0 ? strstr(svg + length, clutter[i][1]) : NULL;
        if (end)
            return end + strlen(clutter[i][1]);
    }
    return svg;
}

static void restore_texts(const struct gnuplot *gnuplot, const char *svg, FILE *stream) {
    while (*svg) {
        const char *next = skip_clutter(svg);
        if (next != svg) {
            svg = next;
        } else if (*svg == '~') {
            char *rest;
            size_t index = strtoul(svg + 1, &rest, 10);
            html_text(stream, index < gnuplot->text_count ? gnuplot->texts[index] : "");
            svg = rest + strspn(rest, "~");
        } else {
            fputc(*svg++, stream);
        }
    }
}

bool gnuplot_finish(struct gnuplot *gnuplot, FILE *stream, struct error *error) {
    char *arguments[] = {"gnuplot", "--default-settings", NULL};
    char *output = gnuplot->failed ? NULL : process_output(arguments, gnuplot->script, error);
    const char *svg = output ? strstr(output, "<svg") : NULL;
    bool drawn = svg && strstr(svg, "</svg>");
    if (drawn)
        restore_texts(gnuplot, svg, stream);
    else if (output || gnuplot->failed)
        error_set(error, "gnuplot drew nothing");
    free(output);
    free(gnuplot->texts);
    fclose(gnuplot->script);
    return drawn;
}
