#include "report/html.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char style[] =
    "body{font:16px/1.55 system-ui,sans-serif;color:#1d2733;background:#fff;max-width:76rem;"
    "margin:0 auto;padding:2rem 1.25rem 5rem}\n"
    "h1{font-size:2rem;line-height:1.2;margin:.5rem 0 1rem}\n"
    "h2{font-size:1.4rem;margin:2.8rem 0 .6rem;padding-bottom:.3rem;"
    "border-bottom:2px solid #dfe6ee}\n"
    "h3{font-size:1.1rem;margin:1.8rem 0 .4rem}\n"
    "p,li{max-width:50rem}a{color:#0b62a4}nav a{margin-right:1rem;white-space:nowrap}\n"
    "code,pre{font:.88em ui-monospace,monospace;background:#f3f6f9;border-radius:4px;"
    "padding:.1em .3em;overflow-wrap:anywhere}pre{padding:.8rem;overflow-x:auto}\n"
    ".table{overflow-x:auto;margin:1rem 0}\n"
    "table{border-collapse:collapse;font-size:.92rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.32rem .8rem;text-align:left;vertical-align:top;"
    "border-bottom:1px solid #e6ebf1}\n"
    "th{background:#f3f6f9;border-bottom:2px solid #c9d4e0}tbody tr:hover{background:#f8fafc}\n"
    ".number{text-align:right;white-space:nowrap}\n"
    ".note,figcaption{color:#566474;font-size:.9rem}.good{color:#13753c}.bad{color:#b3261e}\n"
    ".warning{background:#fff7e3;border-left:4px solid #e69f00;padding:.6rem 1rem}\n"
    "figure{margin:1rem 0;max-width:50rem}figure svg{width:100%;height:auto}\n"
    "figure.wide{max-width:none}\n"
    ".figures{display:grid;gap:0 1.5rem;"
    "grid-template-columns:repeat(auto-fill,minmax(min(30rem,100%),1fr))}\n"
    "summary{cursor:pointer;color:#0b62a4;margin:.6rem 0}\n";

void html_text(FILE *page, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        bool control = (unsigned char)*text < ' ' && *text != '\n' && *text != '\t';
        if (found)
            fputs(entities[found - special], page);
        else
            fputc(control ? ' ' : *text, page); /* XML has no way to write these. */
    }
}

void html_element(FILE *page, const char *tag, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    fprintf(page, "<%s>", tag);
    html_text(page, text ? text : "(out of memory)");
    fprintf(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
    free(text);
}

void html_begin(FILE *page, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n",
          page);
    html_element(page, "title", "%s", title);
    fprintf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    html_element(page, "h1", "%s", title);
}

void html_end(FILE *page) {
    fputs("</body>\n</html>\n", page);
}
