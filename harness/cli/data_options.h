/* The options that describe DATA, and its loading with warnings, for every command that reads it.
 * After a failure these functions leave nothing to release. */
#ifndef HDLAB_CLI_DATA_OPTIONS_H
#define HDLAB_CLI_DATA_OPTIONS_H

#include "cli/cli.h"
#include "data/dataset.h"

/* Entries for a table of options, which fill the struct data_source `source`. */
#define TEXT_COLUMN_OPTION(source)                                                                 \
    {                                                                                              \
        "text-column", 0, "NAME", "a table's column of samples (default: smiles or text)",         \
            .text = &(source).text_column                                                          \
    }
#define LABEL_COLUMN_OPTION(source)                                                                \
    {                                                                                              \
        "label-column", 0, "NAME", "a table's column of labels (default: label)",                  \
            .text = &(source).label_column                                                         \
    }
#define TOKENS_OPTION(source)                                                                      \
    {                                                                                              \
        "tokens", 0, "MODE",                                                                       \
            "text or chars (default: chars for a column named smiles, else text)",                 \
            .text = &(source).tokens                                                               \
    }
#define DATA_OPTIONS(source)                                                                       \
    TEXT_COLUMN_OPTION(source), LABEL_COLUMN_OPTION(source), TOKENS_OPTION(source)

/* dataset_read(), with a warning for whatever was left out or looks like a mistake. */
bool data_load(const struct cli *cli, const struct data_source *source, struct dataset *dataset,
               struct error *error);

/* The training rows, or all rows if there is no `split` column. `left_out` may be NULL. */
bool data_load_training(const struct cli *cli, const struct data_source *source,
                        struct corpus *corpus, struct omissions *left_out, struct error *error);

/* What the samples to be scored must fit: a model, or a training set. */
struct trained_on {
    enum token_mode mode;
    char *const *classes;
    size_t class_count;
};

/* The rows of `part` to be scored, with the training's tokens and classes. A part of NULL is the
 * test rows, or all rows if there is no `split` column. `left_out` may be NULL. */
bool data_load_scored(const struct cli *cli, const struct data_source *source, const char *part,
                      struct trained_on training, struct corpus *corpus, struct omissions *left_out,
                      struct error *error);

/* data_load(), then dataset_split(). `has_split` may be NULL. */
bool data_load_split(const struct cli *cli, const struct data_source *source,
                     const struct split_rule *rule, struct split *split, bool *has_split,
                     struct error *error);

/* The counts as a JSON object, for a command's result. */
json_t *omissions_json(const struct omissions *left_out);

#endif
