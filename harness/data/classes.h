/* From the texts of labels to the numbers of classes. */
#ifndef HDLAB_DATA_CLASSES_H
#define HDLAB_DATA_CLASSES_H

#include "data/corpus.h"

enum { MAX_LABEL_BYTES = 4096 };

/* The label of a sample that has none. */
#define NO_CLASS UINT32_MAX

/* Numbers labels as they first appear, which is before their order is known. Start from {0}. */
struct class_index {
    struct json_t *numbers; /* by each spelling met */
    char **names;
    size_t count, capacity;
};

/* Gives the label's provisional number, or NO_CLASS for a blank one. Accents are composed, and
 * white space around the label does not count. */
bool class_index_add(struct class_index *index, const char *label, size_t size, uint32_t *number,
                     struct error *error);

/* For labels from a table. If they are all numbers, 1.0 becomes 1, and marks such as NA and NaN
 * become no label. */
void class_index_read_as_numbers(struct class_index *index);

/* Gives the corpora, whose labels are provisional numbers, one list of the classes that occur in
 * them, in the order of their bytes. Samples with no label are removed. */
bool class_index_apply(const struct class_index *index, struct corpus *const *corpora, size_t count,
                       struct error *error);
void class_index_free(struct class_index *index);

/* The number of samples in each class, to be released with free(). */
size_t *corpus_class_sizes(const struct corpus *corpus, struct error *error);

/* Forgets the classes that have no sample. */
bool corpus_drop_unused_classes(struct corpus *corpus, struct error *error);

/* Renumbers the samples' classes by a model's or a training set's list, which the corpus then
 * shares. Fails, naming it, if a sample's class is not in the list: no model could predict it. */
bool corpus_align(struct corpus *corpus, char *const *classes, size_t count, struct error *error);

/* Names in quotes, for a message. A long list is cut short. */
struct name_list {
    char text[600];
};
struct name_list name_list(char *const *names, size_t count);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
