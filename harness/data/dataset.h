/* Labelled data: a folder with a file LABEL.txt for each class, or a CSV or TSV file. */
#ifndef HDLAB_DATA_DATASET_H
#define HDLAB_DATA_DATASET_H

#include "data/split.h"

/* All but the path may be NULL. */
struct data_source {
    const char *path;
    const char *text_column;  /* default: "smiles" or "text" */
    const char *label_column; /* default: "label" */
    const char *tokens;       /* default: "chars" for a column named smiles, else "text" */
};

/* What was left out. Wholly empty lines and rows are not counted. */
struct omissions {
    size_t no_label, no_text;
    size_t other_split;       /* rows whose `split` is not train, valid or test */
    size_t first_other_split; /* the line of the first of those */
    size_t repeated_headers;
    size_t title_lines; /* above the header */
    size_t empty_files; /* in a folder: LABEL.txt files with no sample, which give no class */
    size_t other_files; /* in a folder: those that are neither LABEL.txt nor hidden */
};

struct dataset {
    bool has_split;     /* whether there is a column `split`; if not, all is in parts.train */
    struct split parts; /* with the classes that occur in any part */
    struct omissions left_out;
};

/* Fails if there is no sample at all. After a failure there is nothing to release. */
bool dataset_read(const struct data_source *source, struct dataset *dataset, struct error *error);
void dataset_free(struct dataset *dataset);

/* Moves out the part named "train", "valid" or "test", with just the classes that occur in it.
 * Without a `split` column, every name gives all samples. Fails if the part is empty. */
bool dataset_take(struct dataset *dataset, const char *part, struct corpus *corpus,
                  struct error *error);

/* Moves out the parts for a search: the data's own if it has validation rows. Otherwise the rule
 * splits the training rows, and the data's own test rows, if any, are the test part. Fails if a
 * class has no training sample. */
bool dataset_split(struct dataset *dataset, const struct split_rule *rule, struct split *split,
                   struct error *error);

#endif
