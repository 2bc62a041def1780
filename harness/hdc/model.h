/* A trained model, and its file. Nothing changes a model once it is made, so threads may share it.
 */
#ifndef HDLAB_HDC_MODEL_H
#define HDLAB_HDC_MODEL_H

#include "data/corpus.h"
#include "hdc/arch.h"

struct model {
    struct arch arch;
    uint64_t seed;
    enum token_mode mode;
    size_t vocabulary_size;
    uint32_t *vocabulary; /* the training samples' code points, ascending */
    size_t class_count;
    char **classes;
    int64_t *resultants; /* class_count rows of arch.dim */
};

/* Makes the arrays of a model whose architecture and counts are set. */
bool model_allocate(struct model *model, struct error *error);
void model_free(struct model *model);

/* The file's bytes, the same on every machine, to be released with free(). */
uint8_t *model_serialise(const struct model *model, size_t *size, struct error *error);
bool model_deserialise(const uint8_t *bytes, size_t size, struct model *model, struct error *error);

bool model_save(const struct model *model, const char *path, struct error *error);
bool model_load(const char *path, struct model *model, struct error *error);

#endif
