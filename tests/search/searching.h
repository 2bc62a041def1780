/* What the tests of `hdlab search` share. */
#ifndef HDLAB_TESTS_SEARCH_SEARCHING_H
#define HDLAB_TESTS_SEARCH_SEARCHING_H

#include "support/testing.h"

#define MOLECULES "\"$ROOT/datasets/sample/molecules.csv\""
#define SENTENCES "\"$ROOT/datasets/sample/languages/train\""
#define SMALL " --choices dim=64..256:64"

/* The member at a path such as "best.arch", which must exist. */
json_t *member(json_t *value, const char *path);
double number_at(json_t *value, const char *path);
const char *text_at(json_t *value, const char *path);

/* Two results of `hdlab search --json` agree in all but `timing`. */
void assert_same_search(json_t *a, json_t *b);

/* The command exits with 2, and says `cause`. */
void assert_refused(const char *command, const char *cause);

#endif
