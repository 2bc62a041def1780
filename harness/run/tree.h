/* Files and folders, taken whole. */
#ifndef HDLAB_RUN_TREE_H
#define HDLAB_RUN_TREE_H

#include "base/digest.h"
#include "base/error.h"

/* A file's SHA-256, or for a folder that of its entries' names and digests. Links are followed.
 * Hidden entries are passed over, as the data readers pass them over. */
bool tree_digest(const char *path, struct digest *digest, struct error *error);

/* Makes the folders that lead to a file. */
bool tree_make_parents(const char *path, struct error *error);

/* Removes what it can of a folder. Links are not followed. */
void tree_remove(const char *path);

#endif
