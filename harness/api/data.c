/* Labelled data for the public API, from memory or from files. */
#include "api/handles.h"
#include "data/classes.h"
#include "data/dataset.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>

static hdlab_data *new_data(hdlab_tokens tokens, struct error *error) {
    if ((unsigned)tokens > HDLAB_TOKENS_CHARS) {
        error_set(error, "%d is not a value of hdlab_tokens", (int)tokens);
        return NULL;
    }
    hdlab_data *data = allocate(1, sizeof *data, error);
    if (data)
        data->corpus.mode = tokens == HDLAB_TOKENS_CHARS ? TOKENS_CHARS : TOKENS_TEXT;
    return data;
}

static hdlab_data *data_failed(hdlab_data *data, const struct error *cause, hdlab_error *error) {
    hdlab_data_free(data);
    api_report(error, cause);
    return NULL;
}

static bool add_samples(struct corpus *corpus, const char *const *texts, const char *const *labels,
                        size_t count, struct error *error) {
    struct class_index index = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t label;
        ok = class_index_add(&index, labels[i], strlen(labels[i]), &label, error) &&
             corpus_append_text(corpus, texts[i], strlen(texts[i]), label, error);
        if (!ok)
            error_prefix(error, "sample %zu", i);
    }
    ok = ok && class_index_apply(&index, &corpus, 1, error);
    class_index_free(&index);
    return ok;
}

hdlab_data *hdlab_data_create(const char *const *texts, const char *const *labels, size_t count,
                              hdlab_tokens tokens, hdlab_error *error) {
    struct error cause;
    hdlab_data *data = new_data(tokens, &cause);
    if (!data || !add_samples(&data->corpus, texts, labels, count, &cause))
        return data_failed(data, &cause, error);
    return data;
}

hdlab_data *hdlab_data_read(const char *path, const char *text_column, const char *label_column,
                            hdlab_tokens tokens, hdlab_error *error) {
    struct error cause;
    hdlab_data *data = new_data(tokens, &cause);
    if (!data)
        return data_failed(data, &cause, error);
    struct data_source source = {path, text_column, label_column, NULL};
    if (tokens != HDLAB_TOKENS_AUTO)
        source.tokens = token_mode_name(data->corpus.mode);
    struct dataset dataset;
    if (!dataset_read(&source, &dataset, &cause))
        return data_failed(data, &cause, error);
    bool ok = dataset_take(&dataset, "train", &data->corpus, &cause);
    dataset_free(&dataset);
    return ok ? data : data_failed(data, &cause, error);
}

size_t hdlab_data_count(const hdlab_data *data) {
    return data->corpus.count;
}

void hdlab_data_free(hdlab_data *data) {
    if (data)
        corpus_free(&data->corpus);
    free(data);
}
