/* The descriptions of base/machine.h, for people. */
#ifndef HDLAB_REPORT_MACHINE_TABLE_H
#define HDLAB_REPORT_MACHINE_TABLE_H

#include "report/grid.h"

#include <jansson.h>

/* A row for each fact, and a column for each machine under its title. */
bool machine_table(const json_t *const *machines, const char *const *titles, size_t count,
                   enum grid_format format, FILE *stream, struct error *error);

/* The text at machine[group][key], or "unknown". */
const char *machine_text(const json_t *machine, const char *group, const char *key);
double machine_number(const json_t *machine, const char *group, const char *key);

#endif
