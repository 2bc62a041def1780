/* Models for the public API: training, saving and loading. */
#include "api/handles.h"
#include "hdc/trainer.h"

#include <stdlib.h>

/* Ends each way of making a model. Unless `made`, its contents hold nothing to release. */
static hdlab_model *finish(hdlab_model *model, bool made, const struct error *cause,
                           hdlab_error *error) {
    if (!made) {
        free(model);
        api_report(error, cause);
        return NULL;
    }
    model->arch = arch_format(&model->model.arch);
    return model;
}

hdlab_training hdlab_training_defaults(void) {
    return (hdlab_training){.seed = 1, .epochs = 10};
}

static bool retrain(struct trainer *trainer, const hdlab_training *settings, struct error *error) {
    size_t updates = 1;
    for (size_t epoch = 1; updates > 0 && epoch <= settings->epochs; epoch++) {
        if (!trainer_epoch(trainer, &updates, error))
            return false;
        if (settings->after_epoch && !settings->after_epoch(settings->context, epoch, updates))
            break;
    }
    return true;
}

static bool train(const struct corpus *corpus, const hdlab_training *settings, struct model *model,
                  struct error *error) {
    struct training training = {arch_default, settings->seed, settings->epochs, corpus, {NULL}};
    struct compute compute;
    if (settings->epochs > MAX_EPOCHS)
        return FAIL(error, "%zu epochs are above the limit of %d", settings->epochs, MAX_EPOCHS);
    if ((settings->arch && !arch_parse(settings->arch, &training.arch, error)) ||
        !api_compute(&settings->resources, &compute, error))
        return false;
    struct trainer *trainer = trainer_create(&compute, error);
    if (!trainer)
        return false;
    bool ok = trainer_start(trainer, &training, error) && retrain(trainer, settings, error) &&
              trainer_model(trainer, model, error);
    trainer_free(trainer);
    return ok;
}

hdlab_model *hdlab_train(const hdlab_data *data, const hdlab_training *training,
                         hdlab_error *error) {
    struct error cause;
    hdlab_training settings = training ? *training : hdlab_training_defaults();
    hdlab_model *model = allocate(1, sizeof *model, &cause);
    bool made = model && train(&data->corpus, &settings, &model->model, &cause);
    return finish(model, made, &cause, error);
}

hdlab_model *hdlab_model_load(const char *path, hdlab_error *error) {
    struct error cause;
    hdlab_model *model = allocate(1, sizeof *model, &cause);
    bool made = model && model_load(path, &model->model, &cause);
    return finish(model, made, &cause, error);
}

hdlab_model *hdlab_model_from_bytes(const void *bytes, size_t size, hdlab_error *error) {
    struct error cause;
    hdlab_model *model = allocate(1, sizeof *model, &cause);
    bool made = model && model_deserialise(bytes, size, &model->model, &cause);
    return finish(model, made, &cause, error);
}

bool hdlab_model_save(const hdlab_model *model, const char *path, hdlab_error *error) {
    struct error cause;
    if (model_save(&model->model, path, &cause))
        return true;
    api_report(error, &cause);
    return false;
}

void hdlab_model_free(hdlab_model *model) {
    if (model)
        model_free(&model->model);
    free(model);
}

const char *hdlab_model_arch(const hdlab_model *model) {
    return model->arch.text;
}

size_t hdlab_model_dim(const hdlab_model *model) {
    return model->model.arch.dim;
}

size_t hdlab_model_class_count(const hdlab_model *model) {
    return model->model.class_count;
}

const char *hdlab_model_label(const hdlab_model *model, size_t class_index) {
    return class_index < model->model.class_count ? model->model.classes[class_index] : NULL;
}
