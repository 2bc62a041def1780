/* A folder with a file LABEL.txt for each class, and one sample a line. */
#ifndef HDLAB_DATA_FOLDER_H
#define HDLAB_DATA_FOLDER_H

#include "data/dataset.h"

/* Fills a new corpus, by label and then by line. The caller releases it, even after a failure. */
bool folder_read(const char *path, struct corpus *corpus, struct omissions *left_out,
                 struct error *error);

#endif
