/* The benchmark sections of a report. */
#ifndef HDLAB_REPORT_BENCH_PAGE_H
#define HDLAB_REPORT_BENCH_PAGE_H

#include "base/error.h"

#include <stdio.h>

/* Writes them between html_begin() and html_end(). The first record is the others' baseline. */
bool bench_page_write(FILE *page, char *const *record_paths, size_t count, struct error *error);

#endif
