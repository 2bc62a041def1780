/* The JSON record of a cross-validation, or of some of its folds. */
#ifndef HDLAB_GRAPH_CV_RECORD_H
#define HDLAB_GRAPH_CV_RECORD_H

#include "graph/validation.h"

#include <jansson.h>

/* The length, and alpha and beta if the kernel has them. These three return new references. */
json_t *walk_setting_json(struct walk_setting setting);

/* The record has an accuracy only if it holds all of the plan's folds. */
json_t *cv_record_create(const struct graphs *graphs, const struct walk_grid *grid,
                         const struct cv_plan *plan, const struct fold_outcome *outcomes,
                         size_t count, double seconds);

/* Joins the records in a folder's *.json files. They must be of one plan on one data set, and hold
 * each of its folds once. */
json_t *cv_record_merge(const char *folder, struct error *error);

#endif
