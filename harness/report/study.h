/* From the folder of a run to its summary: every table, figure and number, in one small file. */
#ifndef HDLAB_REPORT_STUDY_H
#define HDLAB_REPORT_STUDY_H

#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

/* Six digits keep the file small, and hide the last bits of the C library's erf() and tan(). */
#define SUMMARY_JSON_FLAGS (JSON_INDENT(1) | JSON_REAL_PRECISION(6))

/* Summarises a run's results or, if the folder has none, reads its tables.json. Only the member
 * "timing" differs between two runs of the same study. Returns a new reference. */
json_t *study_summary(const char *folder, struct error *error);

/* Writes tables.json, tables.md and winners.tsv into a folder that exists. */
bool study_write(const json_t *summary, const char *folder, struct error *error);

/* The run's part of a page, between html_begin() and html_end(), with the folder's card.json. The
 * runs of a page are numbered from 1. */
bool study_page_write(const char *folder, int number, FILE *page, struct error *error);

#endif
