/* Folders of made-up runs, whose figures can be worked out by hand. */
#ifndef HDLAB_TESTS_REPORT_RUNS_H
#define HDLAB_TESTS_REPORT_RUNS_H

#include "support/testing.h"

#define WINNER                                                                                     \
    "dim=3000,sparsity=50,gram=4,base=bipolar,encoded=int8,resultant=int32,shift=1,op=mult"

/* Writes a file, and the folders above it, into the scratch folder. Takes over the value. */
void put_json(const char *name, json_t *value);

/* A result of WINNER on 1,000 test samples of three classes, of which the first `errors` are
 * predicted wrongly; under the paper protocol, two fewer. */
json_t *accuracy_result(int seed, int errors);

/* A result on 90 negatives and 10 positives, of which `missed` rank last and the others first. */
json_t *auc_result(int seed, int missed);

/* The result as if its samples had been for validation, with that curve, which it takes over. */
json_t *without_test(json_t *result, json_t *curve);

/* A search of two episodes, in which WINNER gets this reward. */
json_t *search_result(const char *strategy, int seed, double reward);

/* Writes a run with something in every table. */
void put_whole_run(const char *folder);

#endif
